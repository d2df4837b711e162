"""Derived text in the store. It is only a cache: it makes no commit, and `erase` empties it."""

import json
import logging
from collections.abc import Iterable, Mapping
from typing import Any

from graphmem.errors import GraphmemError
from graphmem.graph.commit import Commit
from graphmem.graph.ledger import Ledger, pages
from graphmem.graph.view import View
from graphmem.rows import NoteRow
from graphmem.stores.tables import AFTER_ALL

PREFIX = "derived:"

_log = logging.getLogger(__name__)


def load(ledger: Ledger, keys: Iterable[str]) -> dict[str, Any]:
    rows = ledger.find(NoteRow, "id", (PREFIX + key for key in keys))
    return {row.id.removeprefix(PREFIX): json.loads(row.body) for row in rows}


def keys_under(ledger: Ledger, start: str) -> set[str]:
    bounds = (PREFIX + start, PREFIX + start + AFTER_ALL)
    found = pages(ledger.store, NoteRow, ledger.namespace, bounds=bounds)
    return {row.id.removeprefix(PREFIX) for page in found for row in page}


def save(view: View, bodies: Mapping[str, Any]) -> bool:
    """Store what was derived from a view; None removes a note. False if an erase came between."""

    def work(commit: Commit) -> bool:
        if commit.head.epoch != view.head.epoch:
            return False
        gone = [PREFIX + key for key, body in bodies.items() if body is None]
        commit.tx.delete(NoteRow, commit.namespace, gone)
        for key, body in bodies.items():
            if body is not None:
                commit.insert(NoteRow(PREFIX + key, json.dumps(body, ensure_ascii=False)))
        return True

    return not bodies or view.ledger.write("derive", work)


def try_to_save(view: View, bodies: Mapping[str, Any]) -> None:
    """For reads, which must work on a full disk and for a user who may not write."""
    try:
        save(view, bodies)
    except GraphmemError as error:
        _log.info("a summary was not stored: %s", error)
