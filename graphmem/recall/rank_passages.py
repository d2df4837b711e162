"""Ranking passages."""

from collections.abc import Mapping

import numpy as np

from graphmem.recall.columns import Array, best
from graphmem.recall.query import Query
from graphmem.recall.scope import Scope
from graphmem.recall.scored import Hit, Scored, Tuning


def _standard(values: Array) -> Array:
    return np.asarray((values - values.mean()) / max(values.std(), 1e-6))


def top_passages(
    scope: Scope,
    query: Query,
    credit: Mapping[str, Mapping[str, float]],
    tuning: Tuning,
    count: int,
) -> list[Hit]:
    table = scope.index.passages
    rows = scope.allowed_passages(np.flatnonzero(scope.passages.live))
    if not len(rows):
        return []
    scored = Scored(rows, tuning)
    scored.add("keywords", 0.15 * _standard(scope.passages.scores(query.terms, rows)))
    if query.vector is not None:
        cosines = scope.index.matrix.cosines(query.vector, table.vector[rows])
        scored.add("vector", np.nan_to_num(cosines))
    return scored.hits(best(scored.total, count))
