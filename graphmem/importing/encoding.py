"""Which encoding a file is in, judged from all of its bytes."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from graphmem.errors import InvalidInput

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or an Office document; unpack it, or save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Office document; save the sheet as CSV",
    b"%PDF-": "a PDF; save its text as a .txt file",
    b"SQLite format 3\0": "a SQLite database; `graphmem copy` moves a store",
    b"\x1f\x8b": "compressed twice; unpack it once",
    b"PAR1\x15": "a Parquet file; save it as CSV or JSON Lines",
}
_CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x19]")
_HIGH_RUNS = re.compile(rb"[\x80-\xff]{3,}")
_ASCII = bytes(range(128))


def detect(chunks: Iterator[bytes]) -> str:
    first = next(chunks, b"")
    for mark, name in _MARKS:
        if first.startswith(mark):
            return name
    for magic, what in _NOT_TEXT.items():
        if first.startswith(magic):
            raise InvalidInput(f"this is {what}")
    head = first[:4096]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 8 and min(even, odd) < max(even, odd) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    if len(_CONTROLS.findall(head)) > 4 + len(head) / 20:
        raise InvalidInput("this is not a text file")
    return _utf8_or_western(chain([first], chunks))


def _utf8_or_western(chunks: Iterator[bytes]) -> str:
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    high = valid = in_runs = 0
    for chunk in chunks:
        if chunk.isascii():
            decoder.reset()
            continue
        here = len(chunk.translate(None, _ASCII))
        good = len(decoder.decode(chunk).encode().translate(None, _ASCII))
        high, valid = high + here, valid + good
        if good < here / 2:
            in_runs += sum(map(len, _HIGH_RUNS.findall(chunk)))
    # Other encodings seldom form UTF-8 by chance, so this is UTF-8 with some damaged rows.
    if valid >= high / 2:
        return "utf-8"
    # Western text has an accent here and there. Whole words of high bytes are another script.
    if in_runs > high / 2:
        raise InvalidInput(
            "the file is not UTF-8, UTF-16 or Windows-1252; name its encoding with --encoding "
            "(encoding= in Python), such as cp1251, gbk or shift_jis"
        )
    return "utf-8" if valid > high / 10 else "cp1252"


def _mark_undecoded(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    bad = error.object[error.start : error.end]
    return "".join(chr(0xDC00 + byte) for byte in bad), error.end


def lenient() -> str:
    """An error handler like `surrogateescape` that also copes with broken UTF-16."""
    codecs.register_error("graphmem.undecoded", _mark_undecoded)
    return "graphmem.undecoded"
