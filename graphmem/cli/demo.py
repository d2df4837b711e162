"""`graphmem demo`: a short story, from plain sentences to both time axes."""

from collections.abc import Sequence
from datetime import UTC, datetime

import click

from graphmem.cli.output import Output, cell, describe
from graphmem.memory import Memory
from graphmem.model import Fact, Receipt

_STORY = [
    ("2025-01-05", "Marcus is the account contact for Acme.", ""),
    ("2025-01-20", "Acme is based in Austin.", ""),
    ("2025-04-10", "Dana is now Acme's account contact.", "a handover"),
    ("2025-06-02", "Priya became the account contact for Acme on March 1.", "late news"),
]
_QUESTION = "Who do I email at Acme?"
_FIRST, _LAST = datetime(2025, 1, 1, tzinfo=UTC), datetime(2025, 7, 1, tzinfo=UTC)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun")
_MONTH_WIDTH = 8


@click.command("demo")
def demo() -> None:
    """Tell a short story and question it. It needs no key or server, and stores nothing."""
    out = Output()
    with Memory(":memory:") as memory:
        out.line("What the agent was told\n")
        receipts = []
        for at, text, remark in _STORY:
            receipts.append(memory.add(text, at=at))
            _told(out, f'{at}  "{text}"', remark, receipts[-1])
        (dana,) = memory.facts("Acme", object="Dana")
        corrected = memory.correct(dana.id, t_valid="2025-04-14", reason="she began on the Monday")
        _told(out, "today       Dana began on April 14, not 10.", "a correction", corrected)

        out.line("\nWho is Acme's account contact?\n")
        handover = receipts[2].commit
        for question, as_of, believed_at in (
            ("Now", None, None),
            ("As of March 15", "2025-03-15", None),
            ("As of March 15, as we believed before the late news", "2025-03-15", handover),
        ):
            facts = memory.facts("Acme", dana.predicate, as_of=as_of, believed_at=believed_at)
            out.line(f"  {question:<54}{', '.join(fact.object for fact in facts)}")

        out.line(f'\nrecall("{_QUESTION}")\n')
        for found in memory.recall(_QUESTION, limit=2).facts:
            out.line(f"  {describe(found)}")

        for title, commit in (("before the late news", handover), ("now", None)):
            out.line(f"\nThe timeline as believed {title}\n")
            _timeline(out, memory.history("Acme", dana.predicate, believed_at=commit))


def _told(out: Output, said: str, remark: str, receipt: Receipt) -> None:
    out.line(f"  {said}  ({remark})" if remark else f"  {said}")
    for mark, facts in (("+", receipt.opened), ("-", receipt.closed)):
        for fact in facts:
            out.line(f"{'':14}{mark} {describe(fact)}")


def _timeline(out: Output, facts: Sequence[Fact]) -> None:
    width = len(_MONTHS) * _MONTH_WIDTH

    def column(time: datetime | None) -> int:
        return width if time is None else round((time - _FIRST) / (_LAST - _FIRST) * width)

    out.line(" " * 10 + "".join(f"{month:<{_MONTH_WIDTH}}" for month in _MONTHS).rstrip())
    for fact in facts:
        start, end = column(fact.t_valid), column(fact.t_invalid)
        bar = " " * start + "=" * (end - start) + (">" if fact.t_invalid is None else "")
        span = f"{cell(fact.t_valid)} to {cell(fact.t_invalid) or 'now'}"
        out.line(f"  {fact.object:<8}{bar:<{width + 2}}{span}")


COMMANDS = [demo]
