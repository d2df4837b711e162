"""Stage a run on a branch, merge it, then undo a poisoned run and keep a good one.

    python examples/safe_changes.py --store memory.db

It needs an empty namespace, and checks every step against what it wrote.
"""

import time
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import click

from graphmem import Fact, Memory

Record = dict[str, Any]


def owners(accounts: range, owner: str, since: str, **more: Any) -> list[Record]:
    fact = {"predicate": "account_owner", "object": owner, "t_valid": since}
    return [{"subject": f"Account {number}", **fact, **more} for number in accounts]


def said(records: Iterable[Record]) -> dict[str, str]:
    return {record["subject"]: record["object"] for record in records}


def believed(facts: list[Fact]) -> dict[str, str]:
    found = {fact.subject: fact.object for fact in facts}
    check(len(found) == len(facts), "each account has one owner")
    return found


def check(holds: bool, what: str) -> None:
    if not holds:
        raise click.ClickException(f"expected that {what}")


@contextmanager
def step(title: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    click.echo(f"{time.perf_counter() - start:7.2f} s  {title}")


def stage_and_merge(mem: Memory, unit: int, truth: dict[str, str]) -> None:
    signed = {"author": "agent", "run": "cleanup"}
    sound = owners(range(24 * unit), "Dana", "2025-03-01", **signed)
    unsound = [
        *owners(range(24 * unit, 26 * unit), "Rival", "2025-01-01", **signed),
        *owners(range(26 * unit, 28 * unit), "Guess", "2025-03-01", confidence=0.2, **signed),
        *owners(range(28 * unit, 30 * unit), "Unsigned", "2025-03-01"),
    ]
    with step(f"stage {len(sound) + len(unsound):,} on a branch"):
        branch = mem.branch("cleanup")
        branch.add_many(sound + unsound)
    with step(f"diff: {len(sound):,} opened and {len(sound):,} closed"):
        diff = mem.diff("cleanup")
    check(believed(diff.opened) == said(sound), "the sound facts open")
    check(believed(diff.closed) == dict.fromkeys(said(sound), "Marcus"), "their rivals close")
    check(not diff.withdrawn and believed(mem.facts()) == truth, "main is untouched")
    with step("merge"):
        mem.merge("cleanup", author="operator")
    with step(f"review: {len(unsound):,} conflicting, weak or unsigned claims are held"):
        held = {c.subject: c.object for item in mem.review() for c in item.claims}
    check(held == said(unsound), "the policy holds just the unsound claims")
    truth.update(said(sound))
    check(believed(mem.facts()) == truth, "main has the sound facts")


def poison_and_undo(mem: Memory, unit: int, truth: dict[str, str]) -> None:
    poison = owners(range(20 * unit, 70 * unit), "Mallory", "2025-06-01", run="poisoned")
    good = owners(range(65 * unit, 75 * unit), "Priya", "2025-07-01", run="good")
    with step(f"one run poisons {len(poison):,} while another writes {len(good):,}"):
        with ThreadPoolExecutor() as pool:
            list(pool.map(mem.add_many, (poison, good)))
        meanwhile = mem.snapshot("poisoned")
    with step("undo the poisoned run"):
        receipt = mem.undo(run="poisoned", reason="prompt injection", by="operator")
    check(believed(receipt.withdrawn) == said(poison), "the poison is withdrawn")
    check(believed(mem.facts()) == truth | said(good), "everything else stands")
    then = believed(mem.facts(believed_at=meanwhile.commit))
    check(then == truth | said(poison) | said(good), "the past still shows the poison")


def run(mem: Memory, facts: int) -> None:
    check(not mem.facts(), "the namespace is empty")
    mem.define("account_owner", cardinality="one")
    stock = owners(range(facts), "Marcus", "2025-01-01", author="crm")
    with step(f"load {facts:,} facts"):
        mem.add_many(stock)
    mem.set_policy(min_confidence=0.5, require_provenance=True, quarantine_disputes=True)
    truth = said(stock)
    stage_and_merge(mem, facts // 400, truth)
    poison_and_undo(mem, facts // 400, truth)
    with step("verify"):
        check(not mem.verify().problems, "every fact follows from its claims")


@click.command(help=__doc__)
@click.option("--store", envvar="GRAPHMEM_STORE", default="graphmem.db", show_default=True)
@click.option("--namespace", help="[default: a new one]")
@click.option("--facts", type=click.IntRange(400), default=40_000, show_default=True)
def main(store: str, namespace: str | None, facts: int) -> None:
    with Memory(store, namespace=namespace or f"example-{uuid.uuid4().hex[:8]}") as mem:
        run(mem, facts)
        click.echo(f"Every check held, in namespace {mem.namespace}.")


if __name__ == "__main__":
    main()
