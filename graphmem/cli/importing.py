"""`graphmem import`."""

import filecmp
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, get_args

import click

from graphmem.cli.common import command, signature_options
from graphmem.cli.output import Output
from graphmem.errors import InvalidInput
from graphmem.importing.job import Progress
from graphmem.importing.options import DEFAULTABLE, DateOrder, Format
from graphmem.importing.report import ImportProgress, ImportReport
from graphmem.importing.sources import named_format, plain_name
from graphmem.memory import Memory

SOME_REJECTED = 3
_ERRORS_SHOWN = 20
_LOG_EVERY_SECONDS = 5


def _mapping(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if bad := [pair for pair in pairs if "=" not in pair]:
        raise click.BadParameter(f"write FIELD=COLUMN, as in subject=Name, not {bad[0]!r}")
    return {field.strip(): column for field, _, column in (p.partition("=") for p in pairs)}


def _delimiter(_: click.Context, __: click.Parameter, value: str | None) -> str | None:
    return "\t" if value in ("tab", r"\t") else value


def _existing(_: click.Context, __: click.Parameter, path: str) -> str:
    """Checked before the store is opened, so that a mistyped name makes none."""
    if path not in ("", "-"):
        try:
            os.stat(os.path.expanduser(path))
        except OSError as error:
            raise InvalidInput(f"cannot read {path}: {error.strerror}") from None
    return path


@command("import", create=True)
@click.argument("path", callback=_existing)
@click.option("--format", type=click.Choice(get_args(Format)), help="[default: detected]")
@click.option(
    "--map",
    "columns",
    multiple=True,
    callback=_mapping,
    metavar="FIELD=COLUMN",
    help="The column that holds a field. May be repeated.",
)
@click.option(
    "--date-order", type=click.Choice(get_args(DateOrder)), help="Day or month first in 03/04/2024."
)
@click.option("--encoding", help="[default: detected]")
@click.option(
    "--delimiter", callback=_delimiter, help='One character or "tab". [default: detected]'
)
@click.option("--at", help="When it was said, for rows that do not say.")
@click.option("--speaker", help="For texts that have none.")
@click.option("--thread", help="For texts that have none.")
@click.option("--predicate", help="For facts that have none.")
@signature_options
@click.option("--rejects", help="A .csv or .jsonl file for bad rows. [default: beside the input]")
@click.option("--dry-run", is_flag=True, help="Check everything, and write nothing.")
@click.option("--quiet", "-q", is_flag=True, help="Show no progress.")
def import_(
    memory: Memory, out: Output, path: str, rejects: str | None, quiet: bool, **given: Any
) -> None:
    """Import facts, texts or chats from a file, a folder, or - for standard input.

    Reads JSON Lines, JSON, CSV, TSV, text and Markdown, gzipped or not, and restores an export.
    Running it again adds nothing, so run it again after an interruption. Exits with 3 if some rows
    were rejected.
    """
    defaults = {name: given.pop(name) for name in DEFAULTABLE}
    target = rejects or (None if given["dry_run"] else _unused_rejects_name(path))
    with _progress(out, quiet) as progress:
        report = memory.import_file(
            path, defaults=defaults, rejects=target, progress=progress, **given
        )
    if report.rejects_file and not rejects:
        report = report.model_copy(
            update={"rejects_file": _deduplicated(path, report.rejects_file)}
        )
    _print(out, report)
    if report.rejected:
        click.get_current_context().exit(SOME_REJECTED)


def _rejects_names(path: str) -> Iterator[Path]:
    given = Path("stdin") if path == "-" else Path(path)
    if given.name in ("", ".."):
        given = given.resolve()
    beside = (given.is_file() or given.is_dir()) and os.access(given.parent, os.W_OK)
    suffix = "csv" if named_format(path) in ("csv", "tsv") else "jsonl"
    stem = plain_name(given.name).stem.partition(".rejects")[0][:100]
    for number in count(1):
        name = f"{stem}.rejects{f'.{number}' if number > 1 else ''}.{suffix}"
        yield given.parent / name if beside else Path(name)


def _unused_rejects_name(path: str) -> Path | None:
    """An earlier rejects file may hold somebody's fixes."""
    name = next(name for name in _rejects_names(path) if not os.path.lexists(name))
    return name if os.access(name.parent, os.W_OK) else None


def _deduplicated(path: str, written: str) -> str:
    """Running the same import again leaves no second copy of its rejects."""
    for earlier in _rejects_names(path):
        if earlier == Path(written) or not earlier.exists():
            break
        if filecmp.cmp(earlier, written, shallow=False):
            os.remove(written)
            return str(earlier)
    return written


def _counts(totals: ImportProgress | ImportReport) -> str:
    return f"{totals.added:,} added, {totals.skipped:,} skipped, {totals.rejected:,} rejected"


@contextmanager
def _progress(out: Output, quiet: bool) -> Iterator[Progress | None]:
    if quiet:
        yield None
    elif sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress as Bar

        with Bar(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("Importing", total=None)
            yield lambda p: bar.update(
                task, description=_counts(p), completed=p.bytes_read, total=p.bytes_total
            )
    else:
        last = time.monotonic()

        def log(totals: ImportProgress) -> None:
            nonlocal last
            if time.monotonic() - last >= _LOG_EVERY_SECONDS:
                last = time.monotonic()
                out.note(f"{totals.bytes_read / max(totals.bytes_total, 1):.0%}: {_counts(totals)}")

        yield log


def _print(out: Output, report: ImportReport) -> None:
    if out.as_json:
        out.json(report)
        return
    for note in report.notes:
        out.note(f"Note: {note}")
    for error in report.errors[:_ERRORS_SHOWN]:
        out.note(str(error))
    if report.rejected > _ERRORS_SHOWN:
        out.note(f"... and {report.rejected - _ERRORS_SHOWN:,} more")
    out.line(f"Dry run, nothing written: {_counts(report)}" if report.dry_run else _counts(report))
    if report.rejects_file:
        out.line(f"The rejected rows are in {report.rejects_file}. Fix them there and import it.")


COMMANDS = [import_]
