"""What changed between two commits, found by index: the cost follows the change."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from graphmem.govern.model import Diff
from graphmem.graph import records
from graphmem.graph.derivation import classify
from graphmem.graph.ledger import pages
from graphmem.graph.view import fact_order
from graphmem.rows import ClaimRow, EpisodeRow, FactRow, first_id, first_seq, lasts
from graphmem.stores.protocol import Key, R, Reader
from graphmem.timeline import OPEN

Changing = TypeVar("Changing", ClaimRow, FactRow, EpisodeRow)


def every(reader: Reader, kind: type[R], scope: str) -> Iterator[R]:
    return (row for page in pages(reader, kind, scope) for row in page)


def changed_claims(reader: Reader, namespace: str, since: int, until: int) -> list[ClaimRow]:
    """Those added or withdrawn after one commit and up to another."""
    made = ("id", first_id("c", since + 1), first_id("c", until + 1))
    return _either(reader, ClaimRow, namespace, made, ("expired", since + 1, until + 1))


def changed_facts(reader: Reader, namespace: str, since: int, until: int) -> list[FactRow]:
    """`changed` is only a row's last change, so this also gives those changed after `until`."""
    made = ("id", first_id("f", since + 1), first_id("f", until + 1))
    return _either(reader, FactRow, namespace, made, ("changed", since + 1, OPEN))


def changed_episodes(reader: Reader, namespace: str, since: int) -> list[EpisodeRow]:
    made = ("seq", first_seq(since + 1), OPEN)
    return _either(reader, EpisodeRow, namespace, made, ("changed", since + 1, OPEN))


def _either(
    reader: Reader, kind: type[Changing], namespace: str, *ranges: tuple[str, Key, Key]
) -> list[Changing]:
    found: dict[str, Changing] = {}
    for field, low, high in ranges:
        found.update((row.id, row) for row in reader.scan(kind, namespace, field, [(low, high)]))
    return list(found.values())


def between(reader: Reader, namespace: str, since: int, until: int) -> Diff:
    """`until` may be the earlier one: then this is what a rollback to it would do."""
    rows = changed_facts(reader, namespace, min(since, until), max(since, until))
    return compare(rows, since, rows, until)


def compare(before: Iterable[FactRow], since: int, after: Iterable[FactRow], until: int) -> Diff:
    """Some versions as they stood at one commit, against others as they stood at another."""
    old = {_key(row): row for row in before if lasts(row, since)}
    new = {_key(row): row for row in after if lasts(row, until)}
    opened, closed, withdrawn = classify(
        (row for key, row in old.items() if key not in new),
        (row for key, row in new.items() if key not in old),
    )
    forgotten, restored = [], []
    for key in old.keys() & new.keys():
        was, now = records.is_forgotten(old[key], since), records.is_forgotten(new[key], until)
        if now and not was:
            forgotten.append(new[key])
        elif was and not now:
            restored.append(new[key])
    lists = {
        name: [records.fact(row, commit) for row in sorted(rows, key=fact_order)]
        for name, rows, commit in (
            ("opened", opened, until),
            ("closed", closed, until),
            ("withdrawn", withdrawn, since),
            ("forgotten", forgotten, until),
            ("restored", restored, until),
        )
    }
    return Diff(since=since, until=until, **lists)


def _key(row: FactRow) -> tuple[str, str, str, int, int | None]:
    return row.subject_id, row.predicate, row.object_id, row.t_valid, row.t_invalid
