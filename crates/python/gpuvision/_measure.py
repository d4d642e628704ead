"""The size, shape, brightness and contacts of labelled regions."""

from collections.abc import Sequence
from typing import Any

from . import _native
from ._types import Array, Table


def measure(
    labels: Array,
    image: Array | Sequence[Array] | None = None,
    *,
    spacing: Sequence[float] | None = None,
    columns: Sequence[str] | None = None,
    axes: str | None = None,
    device: str | None = None,
    threads: int | None = None,
) -> Table:
    """Measure each labelled region.

    Parameters
    ----------
    labels
        Whole numbers up to 2^32 - 1, with 0 for the background. Indexed (z, y, x), or (y, x).
    image
        An array of the labels' shape, or a list of them. NaN is left out.
    spacing
        A voxel's size along each axis, in the array's order. Lengths are in its unit.
    columns
        Compute only these, after `label`. By default, all.
    axes, device, threads
        See `help(gpuvision)`.

    Returns
    -------
    A NumPy array for each column, with a row for each label that is present, rising: `label`,
    `voxels`, `volume`, `centroid_x` to `centroid_z`, `min_x` to `max_z`, `touches_border`,
    `diameter`, `world_x` to `world_z` (NaN, as an array has no place), `surface`, `sphericity`,
    `major_axis`, `middle_axis`, `minor_axis`, `inscribed_radius` and `neighbors`; then `mean_0`,
    `std_0`, `min_0`, `max_0` and `sum_0` for the first image, and so on.

    Examples
    --------
    >>> table = measure([[7, 7, 0, 9]], [[1, 2, 3, 4]], columns=["voxels", "mean_0"])
    >>> {name: values.tolist() for name, values in table.items()}
    {'label': [7, 9], 'voxels': [2, 1], 'mean_0': [1.5, 4.0]}
    """
    return _native.measure(listed(locals()))


def contacts(
    labels: Array,
    *,
    spacing: Sequence[float] | None = None,
    axes: str | None = None,
    device: str | None = None,
    threads: int | None = None,
) -> Table:
    """List each two labelled regions that share a face: a pore network, or a contact graph.

    Parameters
    ----------
    labels, spacing
        As in `measure`.
    axes, device, threads
        See `help(gpuvision)`.

    Returns
    -------
    A NumPy array for each of the columns `label`, `neighbor`, `faces`, `area`, `centroid_x` to
    `centroid_z` and `throat_radius`, with `label < neighbor`, in order.

    Examples
    --------
    >>> table = contacts([[7, 9, 0], [7, 9, 4]])
    >>> [table[name].tolist() for name in ("label", "neighbor", "faces")]
    [[4, 7], [9, 9], [1, 2]]
    """
    return _native.contacts(locals())


def listed(keywords: dict[str, Any]) -> dict[str, Any]:
    """Return the keywords of `measure` with a list of images, and of columns if any are named."""
    labels, image, columns, axes = (keywords[it] for it in ("labels", "image", "columns", "axes"))
    if image is None:
        image = []
    elif not isinstance(image, list | tuple) or (image and _is_part(image[0], labels, axes)):
        image = [image]
    return keywords | {
        "image": image,
        "columns": [columns] if isinstance(columns, str) else columns,
    }


def _is_part(item: object, labels: object, axes: str | None) -> bool:
    """Say whether a list's item has too few axes to be an image, even one that does not move."""
    return _axes(item) < _axes(labels) - ("t" in str(axes).lower() and hasattr(item, "shape"))


def _axes(array: object) -> int:
    """Count the axes of an array or of nested lists, without bringing one down from a GPU."""
    if isinstance(array, list | tuple):
        return 1 + (_axes(array[0]) if array else 0)
    return len(getattr(array, "shape", ()))
