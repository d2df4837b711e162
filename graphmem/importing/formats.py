"""Which reader a file needs: its name says so, unless its first lines say otherwise."""

import re
from collections.abc import Iterator
from typing import Literal

from graphmem.importing.options import Format, Options
from graphmem.importing.read_json import read_json, read_json_lines
from graphmem.importing.read_table import DELIMITERS, find_header, read_table, split_line
from graphmem.importing.read_text import read_lines, read_markdown, read_text
from graphmem.importing.rows import Row
from graphmem.importing.sources import Source, named_format
from graphmem.transfer import MARK

_EXPORT = f'{{"{MARK}":'
_JSON_START = re.compile(r'\{\s*["}]|\[\s*[{\["\]]')
_COLUMN_NAME = re.compile(r"[^.!?]{0,40}")
_READERS = {
    "jsonl": read_json_lines,
    "json": read_json,
    "text": read_text,
    "lines": read_lines,
    "markdown": read_markdown,
}


def detect(source: Source, options: Options) -> Format | Literal["export"]:
    with source.text() as stream:
        head = stream.read(2**16)
    if head.startswith(_EXPORT):
        return "export"
    named = options.format or named_format(source.name)
    lines = [
        line
        for line in head.split("\n")[:60]
        if line.strip() and not line.startswith(("//", "#", "```"))
    ]
    looks_json = _JSON_START.match("\n".join(lines[:2]).lstrip())
    if named in ("json", "jsonl") or (
        looks_json and named in (None, "text") and not options.format
    ):
        return _json_layout(lines, named)
    if options.format or named not in (None, "text"):
        assert named
        return named
    # Excel saves its tab-separated "Unicode text" as .txt.
    header = find_header(lines, options)
    if header and (named is None or len(header.names) > 1) and _names_columns(header.names, lines):
        return "csv"
    return "csv" if named is None and (options.columns or _tabular(lines)) else "text"


def _json_layout(lines: list[str], named: Format | None) -> Format:
    first, *rest = [line.rstrip() for line in lines] or [""]
    if first.lstrip().startswith("[") and not (first.endswith("]") and rest):
        return "json"
    if first.strip() == "{":
        return "json"
    one_a_line = rest and rest[0].startswith(("{", "[")) and not first.endswith("[")
    return "jsonl" if named == "jsonl" or one_a_line else "json"


def _names_columns(names: list[str], lines: list[str]) -> bool:
    """Prose can have the word "message" between two commas, or on a line of its own."""
    if len(names) == 1:
        return lines[0].strip().strip('"') == names[0]
    return all(_COLUMN_NAME.fullmatch(name) for name in names) and any(
        sum(len(split_line(line, delimiter)) == len(names) for line in lines) > len(lines) / 2
        for delimiter in DELIMITERS
    )


def _tabular(lines: list[str]) -> bool:
    """A table with columns that we do not know must not be taken for prose."""
    for delimiter in DELIMITERS:
        rows = [split_line(line, delimiter) for line in lines[:5]]
        if len(rows) > 1 and len({len(row) for row in rows}) == 1 and len(rows[0]) > 1:
            return all(_COLUMN_NAME.fullmatch(name) for name in rows[0])
    return False


def read(source: Source, format: Format, options: Options) -> Iterator[Row]:
    with source.text() as stream:
        if format in ("csv", "tsv"):
            yield from read_table(stream, options)
        else:
            yield from _READERS[format](stream)
