"""The clipped Voronoi cells of geogram, for the .tet and .xyz files that the arguments name."""

import sys

import geogram
import numpy as np
from timing import report

with open(sys.argv[1]) as file:
    vertex_count = int(file.readline().split()[0])
vertices = np.loadtxt(sys.argv[1], skiprows=2, max_rows=vertex_count)
tets = np.loadtxt(sys.argv[1], skiprows=2 + vertex_count, dtype=np.uint32)[:, 1:]
sites = np.loadtxt(sys.argv[2], skiprows=1)

is_inverted = np.linalg.det(vertices[tets[:, 1:]] - vertices[tets[:, :1]]) < 0
tets = np.ascontiguousarray(np.where(is_inverted[:, None], tets[:, [1, 0, 2, 3]], tets))


def cells() -> str:
    diagram = geogram.Voronoi(sites, domain_vertices=vertices, domain_simplices=tets)
    return f"builds {len(diagram.t)} simplices"


report("geogram", cells)
