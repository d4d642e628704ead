"""Voronoi cells in a solid, and their relaxation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from . import _native
from ._types import Array, Result, Table


@dataclass(frozen=True, eq=False, kw_only=True)
class Cells:
    """The final sites and their cells.

    Attributes
    ----------
    sites
        Of shape (n, 3), in the order, and of the kind and device, of those that were given.
    table
        A NumPy array for each of the columns `site`, `x`, `y`, `z`, `volume`, `mass`,
        `centroid_x`, `centroid_y`, `centroid_z`, `energy` and `boundary_area`. With `faces`
        there are also `faces`, `surface_area` and `n3` to `n8`, and with `volumes` there are
        `weight` and `target_volume`.
    iterations
        How many times the sites moved.
    converged
        Whether the tolerance was reached.
    energy
        The sum of the cells' energies, less each one's weight times its mass.
    neighbors
        If they were asked for, the columns `site`, `neighbor` and `area` of each wall. In a
        periodic box, it is with the neighbour's position plus `shift_x`, `shift_y` and `shift_z`
        of the box's vectors.
    labels
        If `voxel` was given, a volume by z, y and x from the lowest corner of the solid's bounds:
        the index of the site whose cell holds each centre, plus 1, or 0 outside the solid.
    """

    sites: Result = field(repr=False)
    table: Table = field(repr=False)
    iterations: int
    converged: bool
    energy: float
    neighbors: Table | None = field(repr=False)
    labels: Result | None = field(default=None, repr=False)


def lloyd(
    sites: Array | int,
    *,
    mesh: tuple[Array, Array] | None = None,
    surface: tuple[Array, Array] | None = None,
    box: Sequence[float] | None = None,
    lattice: Sequence[float] | Array | None = None,
    periodic: str | None = None,
    seed: int = 0,
    weights: Array | None = None,
    radii: Array | None = None,
    volumes: Array | str | None = None,
    density: Array | None = None,
    rescale_mesh: bool = False,
    allow_outside: bool = False,
    iterations: int = 100,
    tolerance: float = 0.001,
    volume_tolerance: float = 0.0001,
    method: Literal["lloyd", "lbfgs"] = "lloyd",
    keep_inside: bool = False,
    faces: bool = False,
    neighbors: bool = False,
    min_face_area: float = 0.0,
    voxel: float | None = None,
    device: str | None = None,
    threads: int | None = None,
) -> Cells:
    """Measure Voronoi cells in a box, a surface or a tet mesh, and spread their sites evenly.

    Parameters
    ----------
    sites
        Of shape (n, 3), or the number of random ones to start from.
    mesh
        The solid: its vertices, of shape (n, 3), and its tets, as four indices from 0 each.
    surface
        Or a closed surface around it: its vertices, and its triangles as three indices each.
    box
        Or a box: (lx, ly, lz) from the origin, or (xlo, xhi, ylo, yhi, zlo, zhi).
    lattice
        Or a slanted box: its three vectors from the origin, as rows or one after another.
    periodic
        The box's vectors along which it repeats, such as "xyz" or "z". By default "none".
    seed
        The seed of the random sites, and of lognormal volumes.
    weights
        A number for each site, which makes a power diagram: the distance is |x - site|² - weight.
    radii
        A radius for each site, whose square is its weight.
    volumes
        Find the weights that give each cell its share of the solid: a positive number for each
        site, "equal", or "lognormal:SIGMA" with the standard deviation of their logarithms.
    density
        A density for each vertex, linear in each tet.
    rescale_mesh
        First fit the mesh into the cube from 0 to 1000, as sites made for 3D-Voronoi-GPU expect.
    allow_outside
        Go on although fewer than 1% of the sites lie in the box, or in the mesh's.
    iterations
        Move the sites at most this many times. 0 only measures their cells.
    tolerance
        Stop when the RMS distance from site to centroid is under this many mean spacings.
    volume_tolerance
        The greatest error in any of `volumes`, as a share of it.
    method
        Move each site to its centroid, or all by quasi-Newton steps, of which it takes fewer.
    keep_inside
        A site that would leave a solid that is not convex goes to its nearest point.
    faces
        Also count each cell's faces, and how many have 3 to 7 edges, or more: its Voronoi index.
    neighbors
        Also list the pairs of sites whose cells share a wall.
    min_face_area
        Leave smaller faces out of both.
    voxel
        Also give the cells as `labels`, in cubic voxels of this side.
    device, threads
        See `help(gpuvision)`.

    Examples
    --------
    >>> bcc = [[0, 0, 0], [0.5, 0.5, 0.5]]
    >>> table = lloyd(bcc, box=(1, 1, 1), periodic="xyz", faces=True, iterations=0).table
    >>> table["n4"].tolist(), table["n6"].tolist()
    ([6, 6], [8, 8])
    >>> corners = [[0, 0, 0], [6, 0, 0], [0, 1, 0], [0, 0, 1]]
    >>> cells = lloyd(20, mesh=(corners, [[0, 1, 2, 3]]))
    >>> cells.sites.shape, cells.table["volume"].sum().round(12).item()
    ((20, 3), 1.0)
    """
    return Cells(**_native.lloyd(locals()))
