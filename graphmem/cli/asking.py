"""Commands that follow paths through the graph."""

from typing import Any

import click

from graphmem.cli.common import command, time_options
from graphmem.cli.output import Output, cell, describe
from graphmem.memory import Memory


@command("ask")
@click.argument("question")
@time_options
def ask(memory: Memory, out: Output, **given: Any) -> None:
    """Answer a question from the graph, with the facts that prove it."""
    if (answer := memory.ask(**given)) is None:
        out.result(None, "No facts support an answer.")
        return
    lines = [cell(answer.value), *(f"  {describe(fact)}  {fact.id}" for fact in answer.path)]
    if answer.others:
        lines.append(f"Also: {cell(answer.others)}")
    out.result(answer, "\n".join(lines))


@command("neighbours")
@click.argument("entity")
@click.option("--hops", type=int, default=1, show_default=True, help="How far to go.")
@click.option("--predicate", help="Follow only this predicate.")
@click.option("--limit", type=int, default=1000, show_default=True, help="The most facts.")
@time_options
def neighbours(memory: Memory, out: Output, **given: Any) -> None:
    """List the facts around an entity, nearest first."""
    out.facts(memory.neighbours(**given))


@command("paths")
@click.argument("source")
@click.argument("target")
@click.option("--hops", type=int, default=4, show_default=True, help="The longest path.")
@click.option("--limit", type=int, default=10, show_default=True, help="The most paths.")
@time_options
def paths(memory: Memory, out: Output, **given: Any) -> None:
    """Show how two entities are connected, shortest path first."""
    found = memory.paths(**given)
    blocks = ("\n".join(f"{describe(fact)}  {fact.id}" for fact in path) for path in found)
    out.result(found, "\n\n".join(blocks) or "No path.")


COMMANDS = [ask, neighbours, paths]
