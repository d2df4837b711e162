"""JSON Lines, and JSON documents of any size.

The standard decoder parses each record. The scanner here only walks the list around the records,
because a streaming parser can neither give a record's line nor go on after a broken one.
"""

import json
import re
import tempfile
from collections.abc import Iterator
from itertools import groupby
from typing import Any, TextIO

from graphmem.errors import InvalidInput
from graphmem.importing.chat import conversation, expand, holds_records, is_record
from graphmem.importing.options import MAX_LINE, MAX_NESTING
from graphmem.importing.rows import NOT_DECODED, TOO_LONG, Row, bounded_lines, undecoded

TOO_DEEP = f"the record is nested deeper than the limit of {MAX_NESTING} levels"
_CHUNK = 2**18
_SMALL = 2**22
_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_TOKEN = re.compile(r'"(?:[^"\\\n]++|\\.?)*+"?|[\[\]{},]')
_FILLER = re.compile(r"(?:[\s,\ufeff]++|(?://|#|```)[^\n]*+)*+")
_KEY = re.compile(rf"({_STRING})\s*:\s*")
# Tabs and line breaks typed inside a string mean only one thing.
_DECODER = json.JSONDecoder(strict=False)


def read_json_lines(stream: TextIO) -> Iterator[Row]:
    for number, line in enumerate(bounded_lines(stream), 1):
        if line is None:
            yield Row(number, {}, TOO_LONG)
            continue
        # Files that were joined together have a byte-order mark in the middle.
        text = line.strip().lstrip("\ufeff").removesuffix(",")
        if text and not text.startswith(("//", "#", "```")):
            yield from _rows(number, text)


def parsed_lines(stream: TextIO) -> Iterator[Any]:
    """JSON Lines of which none may be lost."""
    for number, line in enumerate(bounded_lines(stream), 1):
        try:
            if line is None:
                raise ValueError(TOO_LONG)
            if line.strip():
                yield _parse(line)
        except ValueError as error:
            raise InvalidInput(f"line {number} is damaged: {error}") from None


def _rows(line: int, text: str) -> Iterator[Row]:
    try:
        value = _parse(text)
    except ValueError as error:
        yield Row(line, {}, str(error), text)
    else:
        yield from expand(line, value)


def _parse(text: str) -> Any:
    if undecoded(text):
        raise ValueError(NOT_DECODED)
    if text.count("{") + text.count("[") > MAX_NESTING and _too_deep(text):
        raise ValueError(TOO_DEEP)
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        try:
            return _DECODER.decode(_TRAILING_COMMA.sub(r"\1", text))
        except ValueError:
            what = error.msg.removesuffix(" at")
            raise ValueError(f"not valid JSON: {what} at character {error.pos + 1}") from None


def _too_deep(text: str) -> bool:
    depth = 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MAX_NESTING:
            return True
    return False


class _Lost(Exception):
    """The document's structure is broken, so that no later record can be found."""

    def __init__(self, line: int, cause: str, text: str | None = None) -> None:
        self.row = Row(line, {}, cause, text)


class _Scanner:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._text = ""
        self._at = 0
        self.line = 1

    def peek(self) -> str:
        """The next character that means something, or "" at the end."""
        while True:
            filler = _FILLER.match(self._text, self._at)
            assert filler
            if filler.end() + 3 < len(self._text) or not self._more():
                self._move(filler.end())
                return self._text[self._at : self._at + 1]

    def step(self) -> None:
        self._move(self._at + 1)

    def key(self) -> str | None:
        if len(self._text) - self._at < 4096:
            self._more()
        found = _KEY.match(self._text, self._at)
        if not found:
            return None
        self._move(found.end())
        return found[1]

    def value(self) -> str:
        """The text of the next value, whether or not it is valid."""
        while (end := self._end()) is None:
            if not self._more():
                rest = self._text[self._at :].strip()
                raise _Lost(self.line, "the JSON ends before this record is closed", rest)
        text = self._text[self._at : end]
        self._move(end)
        return text

    def _end(self) -> int | None:
        if self._text.startswith(("{", "["), self._at):
            try:
                return _DECODER.raw_decode(self._text, self._at)[1]
            except (ValueError, RecursionError):
                pass
        depth = 0
        for token in _TOKEN.finditer(self._text, self._at):
            if token[0] in "[{":
                depth += 1
            elif token[0] in "]}" and depth:
                depth -= 1
                if not depth:
                    return token.end()
            elif token[0] in "]}," and not depth:
                return max(token.start(), self._at + 1)
        return None

    def _more(self) -> bool:
        held = len(self._text) - self._at
        if held > MAX_LINE:
            raise _Lost(
                self.line,
                f"this record is not closed within the limit of {MAX_LINE:,} characters; the "
                "rest of the file was not read",
            )
        chunk = self._stream.read(max(_CHUNK, min(held, MAX_LINE + 1 - held)))
        if chunk:
            self._text, self._at = self._text[self._at :] + chunk, 0
        return bool(chunk)

    def _move(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to


def read_json(stream: TextIO) -> Iterator[Row]:
    scanner = _Scanner(stream)
    try:
        while first := scanner.peek():
            if first == "{":
                yield from _object(scanner)
            elif first == "[":
                for line, text in _items(scanner):
                    yield from _rows(line, text)
            else:
                yield from _rows(scanner.line, scanner.value())
    except _Lost as lost:
        yield lost.row


def _items(scanner: _Scanner) -> Iterator[tuple[int, str]]:
    scanner.step()
    while (first := scanner.peek()) != "]":
        if not first:
            raise _Lost(scanner.line, "the JSON ends before its list is closed; was it cut short?")
        yield scanner.line, scanner.value()
    scanner.step()


def _object(scanner: _Scanner) -> Iterator[Row]:
    """A record, or a wrapper whose lists wait on disk until the keys after them are known."""
    line, members, lost = scanner.line, [], None
    with tempfile.SpooledTemporaryFile(_SMALL, "w+") as spool:
        scanner.step()
        try:
            while scanner.peek() not in ("}", ""):
                key = scanner.key()
                if key is None:
                    members.append(scanner.value())
                elif scanner.peek() == "[" and holds_records(key[1:-1]):
                    members.append(f"{key}: []")
                    for item in _items(scanner):
                        spool.write(json.dumps([key, *item]) + "\n")
                else:
                    members.append(f"{key}: {scanner.value()}")
            if not scanner.peek():
                raise _Lost(scanner.line, "the JSON ends before its object is closed")
            scanner.step()
        except _Lost as error:
            lost = error
        size, text = spool.tell(), "{" + ", ".join(members) + "}"
        spool.seek(0)
        if size:
            yield from _wrapped(line, text, map(json.loads, spool), small=size < _SMALL)
        elif members or not lost:
            yield from _rows(line, text.removesuffix("}") if lost else text)
    if lost:
        raise lost


def _wrapped(
    line: int, wrapper: str, items: Iterator[tuple[str, int, str]], *, small: bool
) -> Iterator[Row]:
    try:
        around = _parse(wrapper)
    except ValueError as error:
        # Its records would land without their thread and time, and again once it is mended.
        yield Row(line, {}, f"{error}, in the object around the records; none of them was read")
        return
    if small and is_record(around):
        # No wrapper after all, but a record with a list of its own.
        lists = groupby(items, key=lambda item: item[0])
        members = (f"{key}: [{', '.join(item[2] for item in group)}]" for key, group in lists)
        yield from _rows(line, f"{wrapper[:-1]}, {', '.join(members)}}}")
        return
    around = {name: value for name, value in around.items() if value != []}
    for key, group in groupby(items, key=lambda item: item[0]):
        inherit = conversation(around, key[1:-1])
        for _, item_line, text in group:
            for row in _rows(item_line, text):
                yield row if row.problem else row._replace(fields=inherit(row.fields))
