"""Voronoi cells in a solid, and their relaxation."""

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
        `centroid_x`, `centroid_y`, `centroid_z`, `energy` and `boundary_area`.
    iterations
        How many times the sites moved.
    converged
        Whether the tolerance was reached.
    energy
        The sum of the cells' energies, less each one's weight times its mass.
    neighbors
        If they were asked for, the columns `site`, `neighbor` and `area` of each wall.
    """

    sites: Result = field(repr=False)
    table: Table = field(repr=False)
    iterations: int
    converged: bool
    energy: float
    neighbors: Table | None = field(repr=False)


def lloyd(
    sites: Array | int,
    *,
    mesh: tuple[Array, Array] | None = None,
    seed: int = 0,
    weights: Array | None = None,
    density: Array | None = None,
    rescale_mesh: bool = False,
    allow_outside: bool = False,
    iterations: int = 100,
    tolerance: float = 0.001,
    method: Literal["lloyd", "lbfgs"] = "lloyd",
    keep_inside: bool = False,
    neighbors: bool = False,
    device: str | None = None,
    threads: int | None = None,
) -> Cells:
    """Spread sites evenly in a tet mesh, and measure their clipped Voronoi cells.

    Parameters
    ----------
    sites
        Of shape (n, 3), or the number of random ones to start from.
    mesh
        The solid: its vertices, of shape (n, 3), and its tets, as four indices from 0 each.
    seed
        The seed of the random sites.
    weights
        A number for each site, which makes a power diagram: the distance is |x - site|² - weight.
    density
        A density for each vertex, linear in each tet.
    rescale_mesh
        First fit the mesh into the cube from 0 to 1000, as sites made for 3D-Voronoi-GPU expect.
    allow_outside
        Go on although fewer than 1% of the sites lie in the mesh's box.
    iterations
        Move the sites at most this many times. 0 only measures their cells.
    tolerance
        Stop when the RMS distance from site to centroid is under this many mean spacings.
    method
        Move each site to its centroid, or all by quasi-Newton steps, of which it takes fewer.
    keep_inside
        A site that would leave a mesh that is not convex goes to the mesh's nearest point.
    neighbors
        Also list the pairs of sites whose cells share a wall.
    device, threads
        See `help(gpuvision)`.

    Examples
    --------
    >>> corners = [[0, 0, 0], [6, 0, 0], [0, 1, 0], [0, 0, 1]]
    >>> cells = lloyd(20, mesh=(corners, [[0, 1, 2, 3]]))
    >>> cells.sites.shape, cells.table["volume"].sum().round(12).item()
    ((20, 3), 1.0)
    """
    if mesh is None:
        raise TypeError("`mesh` is needed: give the solid's (vertices, tets)")
    return Cells(**_native.lloyd(locals()))
