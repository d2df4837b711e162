"""SQL for each kind of row, and the rows' encoding. Values are always bound, never spliced."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from pydantic_core import from_json, to_json

from graphmem.rows import FactRow, Head, Link, Mask, Row
from graphmem.stores.tables import TABLES, Kind, built_once, checked_field, kind_of

# Fields kept as JSON arrays (NULL when empty), and how an item is read back.
_LISTS: dict[str, Callable[[Any], Any]] = {
    "links": partial(tuple.__new__, Link),
    "masks": partial(tuple.__new__, Mask),
    "fact_ids": str,
    "episode_ids": str,
}


def _columns(fields: Iterable[str]) -> str:
    return ", ".join(f'"{field}"' for field in fields)


HEAD = f"SELECT {_columns(Head._fields)} FROM heads WHERE namespace = ?"
SAVE_HEAD = f"INSERT OR REPLACE INTO heads VALUES (?{', ?' * len(Head._fields)})"
NAMESPACES = "SELECT namespace FROM heads ORDER BY namespace"


def _select(kind: Kind, index: str = "") -> str:
    # Without statistics the planner takes any index that starts with the namespace.
    hint = f" INDEXED BY {index}" if index else ""
    return f"SELECT {_columns(kind._fields)} FROM {TABLES[kind].name}{hint} WHERE namespace = ?"


@built_once
def find(kind: Kind, field: str) -> str:
    values = "(SELECT value FROM json_each(?))"
    return f'{_select(kind)} AND "{checked_field(kind, field)}" IN {values}'


@built_once
def scan(kind: Kind, field: str, backwards: bool) -> str:
    column = f'"{checked_field(kind, field)}"'
    order = f"ORDER BY {column} {'DESC' if backwards else 'ASC'}"
    return f"{_select(kind)} AND {column} >= ? AND {column} < ? {order} LIMIT ?"


@built_once
def series(kind: Kind, backwards: bool) -> str:
    table = TABLES[kind]
    key, order = table.series
    live = "AND expired IS NULL" if "expired" in kind._fields else ""
    return (
        f"{_select(kind, f'{table.name}_{key}')} AND {key} = ? AND {order} BETWEEN ? AND ? {live} "
        f"ORDER BY {order} {'DESC' if backwards else 'ASC'} LIMIT ?"
    )


_BELIEVED = """
    AND (?2 IS NULL OR (t_valid <= ?2 AND (t_invalid IS NULL OR t_invalid > ?2)))
    AND created <= ?3 AND (expired IS NULL OR expired > ?3) AND (?4 IS NULL OR predicate = ?4)"""
FACTS_BY_PREFIX = f"""{_select(FactRow, "facts_lane")} {_BELIEVED} AND lane >= ?6 AND lane < ?7
    AND (?8 IS NULL OR object_id IN (SELECT value FROM json_each(?8))) LIMIT ?5"""
FACTS_BY_OBJECT = f"{_select(FactRow, 'facts_object_id')} {_BELIEVED} AND object_id = ?6 LIMIT ?5"
ALL_FACTS = f"{_select(FactRow, 'facts_id')} {_BELIEVED} LIMIT ?5"


@built_once
def insert(kind: Kind) -> str:
    table = TABLES[kind]
    return (
        f"{'REPLACE' if table.replaces else 'INSERT'} INTO {table.name} "
        f"({_columns(kind._fields)}, namespace) VALUES (?{', ?' * len(kind._fields)})"
    )


@built_once
def update(kind: Kind) -> str:
    """Takes the same parameters as `insert`."""
    table, fields = TABLES[kind], kind._fields
    changes = ", ".join(f'"{field}" = ?{fields.index(field) + 1}' for field in table.mutable)
    where = f"id = ?{fields.index('id') + 1} AND namespace = ?{len(fields) + 1}"
    return f"UPDATE {table.name} SET {changes} WHERE {where}"


@built_once
def delete(kind: Kind) -> str:
    return f"DELETE FROM {TABLES[kind].name} WHERE namespace = ? AND id = ?"


@built_once
def _special(kind: Kind) -> tuple[list[tuple[int, Callable[[Any], Any]]], list[int]]:
    """Where the lists and the flags stand in a row."""
    lists = [(at, _LISTS[field]) for at, field in enumerate(kind._fields) if field in _LISTS]
    return lists, [kind._fields.index(flag) for flag in TABLES[kind].flags]


def encode(namespace: str, rows: Sequence[Row]) -> list[list[Any]]:
    encoded: list[list[Any]] = [[*row, namespace] for row in rows]
    for at, _ in _special(kind_of(rows))[0]:
        for values in encoded:
            values[at] = to_json(values[at]).decode() if values[at] else None
    return encoded


def decode(kind: Kind, records: list[Any]) -> list[Any]:
    lists, flags = _special(kind)
    rows = []
    for record in records:
        values = list(record)
        for at, read in lists:
            values[at] = tuple(map(read, from_json(values[at]))) if values[at] else ()
        for at in flags:
            values[at] = bool(values[at])
        rows.append(tuple.__new__(kind, values))
    return rows
