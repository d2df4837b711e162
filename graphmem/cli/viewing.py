"""The command that writes a page to look at."""

from pathlib import Path
from typing import Any

import click

from graphmem.cli.common import command, time_options
from graphmem.cli.output import Output
from graphmem.errors import InvalidInput
from graphmem.memory import Memory


@command("view")
@click.argument("entity", required=False)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    default="graphmem.html",
    show_default=True,
    help="The page to write.",
)
@click.option("--hops", type=int, default=2, show_default=True, help="How far from ENTITY to go.")
@click.option("--limit", type=int, default=24, show_default=True, help="The most entities.")
@time_options
def view(memory: Memory, out: Output, output: Path, **given: Any) -> None:
    """Write one HTML page with the graph around ENTITY and its timelines. It needs no network."""
    from graphmem.view.page import render

    if (
        output.is_file()
        and output.stat().st_size
        and output.suffix.lower() not in (".html", ".htm")
    ):
        raise InvalidInput(f"{output} exists and is not an HTML file; choose another --output")
    page = render(memory._ledger, **given)
    output.write_bytes(page.encode())
    out.result({"output": str(output)}, f"Wrote {output}. Open it in a browser.")


COMMANDS = [view]
