"""The rows of a large table whose vectors are likely to be nearest to the query's."""

from collections.abc import Callable

import numpy as np

from graphmem.recall.columns import Array, best
from graphmem.recall.tables import Table

_ROUGH = 4096
_SHORTLIST = 256
_SAMPLE = 8192


def shortlist(table: Table, query: Array, size: int, allowed: Callable[[Array], Array]) -> Array:
    """Of the first `size` rows. The net widens until enough pass the filter, or it holds all."""
    rough = table.sketch.rough_distances(query, size, 3)
    step = max(1, size // _SAMPLE)
    within = np.cumsum(np.bincount(rough[::step], minlength=256)) * step
    wanted = _ROUGH
    while True:
        radius = 255 if wanted >= size else min(255, int(within.searchsorted(wanted)))
        rows = allowed(np.flatnonzero(rough <= radius))
        rows = rows[table.vector[rows] >= 0]
        if len(rows) >= 2 * _SHORTLIST or radius == 255:
            break
        wanted *= 8
    if len(rows) <= 2 * _SHORTLIST:
        return rows
    return np.asarray(rows[best(-table.sketch.distances(query, rows).astype(np.int32), _SHORTLIST)])
