"""Whether branch, diff, merge, rollback and undo cost what changed or what is stored.

    python benchmarks/versioning.py [--store bolt://localhost:7687]

One store holds a small and a large namespace. Each round makes the same change to both in turn, so
the ratio of their median times is fair on a busy machine. Near 1, size does not matter.
"""

import statistics
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar

import click

from graphmem import Memory

T = TypeVar("T")
Times = dict[str, list[float]]


def owners(accounts: range, owner: str, since: str, run: str) -> list[dict[str, Any]]:
    fact = {"predicate": "account_owner", "object": owner, "t_valid": since, "run": run}
    return [{"subject": f"Account {number}", **fact} for number in accounts]


def one_round(mem: Memory, accounts: range, times: Times) -> None:
    def timed(what: str, call: Callable[[], T]) -> T:
        start = time.perf_counter()
        result = call()
        times[what].append(time.perf_counter() - start)
        return result

    name = uuid.uuid4().hex[:8]
    before, staged = f"before-{name}", f"staged-{name}"
    timed("snapshot", lambda: mem.snapshot(before))
    branch = timed("branch", lambda: mem.branch(staged))
    timed("stage", lambda: branch.add_many(owners(accounts, name, "2025", name)))
    results = [
        timed("diff a branch", lambda: mem.diff(staged)).opened,
        timed("merge", lambda: mem.merge(staged)).opened,
        timed("diff a snapshot", lambda: mem.diff(before)).opened,
        timed("undo", lambda: mem.undo(run=name)).withdrawn,
    ]
    mem.add_many(owners(accounts, name, "2026", name))
    results.append(timed("rollback", lambda: mem.rollback(before)).withdrawn)
    if {len(facts) for facts in results} != {len(accounts)}:
        raise click.ClickException("an operation did not change exactly the staged facts")


@click.command(help=__doc__)
@click.option("--store", help="[default: a temporary SQLite file]")
@click.option("--small", default=2000, show_default=True)
@click.option("--large", default=100_000, show_default=True)
@click.option("--changed", default=200, show_default=True)
@click.option("--rounds", default=7, show_default=True)
def main(store: str | None, small: int, large: int, changed: int, rounds: int) -> None:
    if not changed * (rounds + 1) <= small < large:
        raise click.UsageError("--small must hold every round's changes, and be below --large")
    with ExitStack() as stack:
        store = store or str(Path(stack.enter_context(tempfile.TemporaryDirectory())) / "bench.db")
        memories = {}
        for size in (small, large):
            mem = stack.enter_context(Memory(store, namespace=f"versioning-{uuid.uuid4().hex[:8]}"))
            stack.callback(mem.erase, namespace=mem.namespace)
            mem.define("account_owner", cardinality="one")
            mem.add_many(owners(range(size), "Marcus", "2020", "load"))
            memories[size] = mem
        times: dict[int, Times] = {size: defaultdict(list) for size in memories}
        for number in range(rounds + 1):
            for size, mem in memories.items():
                # The first round warms up. Each spreads over the namespace, on accounts of its own.
                accounts = range(number, size, size // changed)[:changed]
                one_round(mem, accounts, times[size] if number else defaultdict(list))
    click.echo(f"| {changed:,} facts changed | {small:,} stored | {large:,} stored | Ratio |")
    click.echo("| --- | --: | --: | --: |")
    for what in times[small]:
        few, many = (1000 * statistics.median(times[size][what]) for size in (small, large))
        click.echo(f"| {what} | {few:.1f} ms | {many:.1f} ms | {many / few:.2f} |")


if __name__ == "__main__":
    main()
