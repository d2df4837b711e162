"""Plain text and Markdown: an episode for each paragraph."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, TextIO

from graphmem.importing.options import MAX_NESTING
from graphmem.importing.rows import NOT_DECODED, TOO_LONG, Row, bounded_lines, undecoded

LONG_PARAGRAPH = 10_000
"""Past this many characters a paragraph ends with its line, as in a log with no blank lines."""
_FRONT_MATTER_LINES = 200
_HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)")
_RULE = re.compile(r" {0,3}(?:-{3,}|={3,}|\*{3,}|_{3,})")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")

_Lines = Iterator[tuple[int, str | None]]


def read_lines(stream: TextIO) -> Iterator[Row]:
    for number, line in _numbered(stream):
        if line != "":
            yield _row(number, line, {})


def read_text(stream: TextIO) -> Iterator[Row]:
    for number, text in _blocks(_numbered(stream), markdown=False):
        yield _row(number, text, {})


def read_markdown(stream: TextIO) -> Iterator[Row]:
    """Front matter gives fields to every paragraph, and headings give each its `section`."""
    shared, lines = _front_matter(_numbered(stream))
    headings: dict[int, str] = {}
    # A heading with nothing under it would otherwise be stored nowhere.
    bare: Row | None = None
    for number, text in _blocks(lines, markdown=True):
        heading = _HEADING.fullmatch(text or "")
        if heading is None:
            section = {"section": " > ".join(headings.values())} if headings else {}
            yield _row(number, text, shared | section)
            bare = None
            continue
        level, title = len(heading[1]), heading[2].strip()
        if bare and level <= max(headings):
            yield bare
        headings = {n: name for n, name in headings.items() if n < level} | {level: title}
        bare = _row(number, title, shared)
    if bare:
        yield bare


def _numbered(stream: TextIO) -> _Lines:
    for number, line in enumerate(bounded_lines(stream), 1):
        yield number, None if line is None else line.rstrip()


def _row(number: int, text: str | None, shared: dict[str, Any]) -> Row:
    if text is None:
        return Row(number, {}, TOO_LONG)
    return Row(number, shared | {"text": text.strip()}, NOT_DECODED if undecoded(text) else None)


def _blocks(lines: _Lines, *, markdown: bool) -> _Lines:
    block: list[str] = []
    start = size = 0
    fence = ""
    for number, line in lines:
        alone = line is None
        if markdown and line:
            if fence:
                fence = "" if line.lstrip().startswith(fence) else fence
            elif opening := _FENCE.match(line):
                fence = opening[1]
            elif _RULE.fullmatch(line):
                line = ""
            else:
                alone = _HEADING.fullmatch(line) is not None
        if block and (alone or size > LONG_PARAGRAPH or not (line or fence)):
            yield start, "\n".join(block)
            block, size = [], 0
        if alone:
            yield number, line
        elif line or block:
            start = start if block else number
            block.append(line or "")
            size += len(line or "") + 1
    if block:
        yield start, "\n".join(block)


def _front_matter(lines: _Lines) -> tuple[dict[str, Any], _Lines]:
    top = list(islice(lines, 1))
    if top and top[0][1] == "---":
        for number, line in islice(lines, _FRONT_MATTER_LINES):
            top.append((number, line))
            if line is None or len(line) > LONG_PARAGRAPH:
                break
            if line in ("---", "..."):
                if fields := _yaml("\n".join(text or "" for _, text in top[1:-1])):
                    return fields, lines
                break
    return {}, chain(top, lines)


def _yaml(text: str) -> dict[str, Any] | None:
    """The fields of front matter, or None if it is only text between two rules."""
    import yaml

    try:
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            # Aliases can make a few lines stand for gigabytes.
            if isinstance(event, yaml.AliasEvent) or depth > MAX_NESTING:
                return None
        fields = yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError:
        return None
    if not isinstance(fields, dict):
        return None
    # These describe the document; they cannot be the id, text or triple of each paragraph.
    ours = ("id", "text", "predicate")
    return {f"document_{k}" if k.lower() in ours else k: v for k, v in fields.items()}
