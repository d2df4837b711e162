"""Commands for snapshots, diffs, branches, rollback and undo."""

from typing import Any, get_args

import click

from graphmem.cli.common import command, options, point, setting
from graphmem.cli.output import Output, describe
from graphmem.govern.model import MergeConflict, Side
from graphmem.memory import Memory
from graphmem.model import Receipt

reason_option = click.option("--reason", help="Why, for the record.")
author_option = click.option("--author", help="Who is doing this.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Only show what would change.")
_change_options = options(reason_option, author_option, dry_run_option)


def _show(out: Output, receipt: Receipt, dry_run: bool) -> None:
    if out.as_json or not dry_run:
        out.receipt(receipt)
    else:
        out.line("A dry run: nothing was changed.")
        _list_changes(out, receipt, ("opened", "closed", "withdrawn"))


def _list_changes(out: Output, changes: object, names: tuple[str, ...]) -> None:
    lines = [
        f"  {name:<9} {describe(fact)}  source: {', '.join(fact.sources)}"
        for name in names
        for fact in getattr(changes, name)
    ]
    out.line("\n".join(lines) or "  no fact differs")


@command("snapshot", create=True)
@click.argument("name")
def snapshot(memory: Memory, out: Output, name: str) -> None:
    """Name the newest commit."""
    taken = memory.snapshot(name)
    out.result(taken, f"Snapshot {name} is commit {taken.commit}")


@command("snapshots")
def snapshots(memory: Memory, out: Output) -> None:
    """List the snapshots."""
    if out.as_json:
        out.json(memory.snapshots())
    else:
        rows = ((s.name, s.commit, s.created_at) for s in memory.snapshots())
        out.table(("name", "commit", "taken"), rows, "No snapshots.")


@command("drop-snapshot")
@click.argument("name")
def drop_snapshot(memory: Memory, out: Output, name: str) -> None:
    """Free a snapshot's name. Its commit stays."""
    memory.drop_snapshot(name)
    out.result({"dropped": name}, f"Dropped snapshot {name}")


@command("diff")
@click.argument("since", callback=point, required=False)
@click.argument("until", callback=point, required=False)
def diff(memory: Memory, out: Output, since: str | int | None, until: str | int | None) -> None:
    """Show what changed between two snapshots, commits or times. UNTIL defaults to now.

    With a branch's name, or with --branch alone, show how the branch differs from main.
    """
    if since is None and not setting("branch"):
        raise click.UsageError("give a snapshot, a commit number, a time or a branch")
    changes = memory.diff("main" if since is None else since, until)
    if out.as_json:
        out.json(changes)
    else:
        _list_changes(out, changes, ("opened", "closed", "withdrawn", "forgotten", "restored"))


@command("rollback")
@click.argument("name", callback=point)
@_change_options
def rollback(memory: Memory, out: Output, **given: Any) -> None:
    """Believe again what was believed at a snapshot, a commit or a time."""
    _show(out, memory.rollback(**given), given["dry_run"])


@command("undo")
@click.option("--run", help="The run to undo.")
@click.option("--author", help="The author to undo.")
@click.option("--episode", help="The episode to undo.")
@click.option("--by", help="Who is doing this.")
@reason_option
@dry_run_option
def undo(memory: Memory, out: Output, **given: Any) -> None:
    """Take back what a run, an author or an episode wrote, and keep everything else."""
    _show(out, memory.undo(**given), given["dry_run"])


@command("branch", create=True)
@click.argument("name")
def branch(memory: Memory, out: Output, name: str) -> None:
    """Start a branch. Give --branch NAME to other commands to work on it."""
    memory.branch(name)
    started = next(found for found in memory.branches() if found.name == name)
    out.result(started, f"Branch {name} began at commit {started.base}")


@command("branches")
def branches(memory: Memory, out: Output) -> None:
    """List the open branches."""
    if out.as_json:
        out.json(memory.branches())
    else:
        rows = ((b.name, b.base, b.created_at) for b in memory.branches())
        out.table(("name", "base", "started"), rows, "No branches.")


@command("drop-branch")
@click.argument("name")
def drop_branch(memory: Memory, out: Output, name: str) -> None:
    """Discard a branch and all that was written to it."""
    memory.drop_branch(name)
    out.result({"dropped": name}, f"Dropped branch {name}")


@command("merge")
@click.argument("name")
@click.option(
    "--prefer",
    multiple=True,
    metavar="[ID=]SIDE",
    help="Settle every conflict, or the one with this id: main, branch or both.",
)
@_change_options
def merge(memory: Memory, out: Output, prefer: tuple[str, ...], **given: Any) -> None:
    """Move a branch's writes to main in one commit."""
    sides: Any = {id: side for id, _, side in (choice.rpartition("=") for choice in prefer)}
    if not set(sides.values()) <= set(get_args(Side)) or ("" in sides and len(prefer) > 1):
        raise click.UsageError("--prefer takes main, branch or both: once, or as ID=SIDE for each")
    try:
        receipt = memory.merge(prefer=sides.get("") or sides or None, **given)
    except MergeConflict as error:
        _show_conflicts(out, error)
        raise
    _show(out, receipt, given["dry_run"])


def _show_conflicts(out: Output, error: MergeConflict) -> None:
    if out.as_json:
        out.json({"conflicts": error.conflicts})
        return
    rows = (
        (
            conflict.id,
            conflict.subject,
            conflict.predicate,
            [describe(fact) for fact in conflict.main],
            [claim.quote + " (withdrawn)" * claim.withdrawn for claim in conflict.branch],
        )
        for conflict in error.conflicts
    )
    out.table(("id", "subject", "predicate", "main", "branch"), rows, "")


COMMANDS = [
    *(snapshot, snapshots, drop_snapshot, diff, rollback, undo),
    *(branch, branches, drop_branch, merge),
]
