"""Whether a text names something that is being erased."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from graphmem.names import entity_id, tidy

# Scripts that put no spaces between words: a name may stand anywhere in them.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = f"[^\\W_{_UNSPACED}]"
_MARKS = re.compile("[\u0300-\u036f]")
_ESCAPED_SPACE = re.compile(r"\\[nrt]")
_WORD = re.compile(r"\w+")
_ALIAS_WORDS = 5


def _folded(text: str) -> str:
    return " ".join(_MARKS.sub("", unicodedata.normalize("NFKD", text.casefold())).split())


def _pattern(names: Iterable[str]) -> re.Pattern[str] | None:
    """Whole words only, the longest name first."""
    parts = [
        (f"(?<!{_LETTER})" if re.match(_LETTER, name) else "")
        + re.escape(name)
        + (f"(?!{_LETTER})" if re.match(_LETTER, name[-1]) else "")
        for name in sorted({_folded(name) for name in names} - {""}, key=len, reverse=True)
    ]
    return re.compile("|".join(parts)) if parts else None


class Mentions:
    """Case, accents and spacing do not hide a name."""

    def __init__(self, names: Iterable[str], aliases: Collection[str] = ()) -> None:
        """An alias is stored only as the `entity_id` of its name, so it is looked for as that."""
        self._names, self._aliases = _pattern(names), aliases

    def found_in(self, *texts: str | None, but: Iterable[str] = ()) -> bool:
        """A name that is only part of one of the names in `but` does not count."""
        text = "\n".join(filter(None, texts))
        # Metadata is JSON, where the "n" of an escaped line break would join the next word.
        text = f"{text}\n{_ESCAPED_SPACE.sub(' ', text)}" if "\\" in text else text
        folded = _folded(text)
        if others := _pattern(but):
            folded = others.sub(" ", folded)
        return bool(self._names and self._names.search(folded)) or self._has_alias(text)

    def _has_alias(self, text: str) -> bool:
        if not self._aliases:
            return False
        text = tidy(text)
        words = [word.span() for word in _WORD.finditer(text)]
        return any(
            entity_id(text[start : end + stop]) in self._aliases
            for at, (start, _) in enumerate(words)
            for _, end in words[at : at + _ALIAS_WORDS]
            for stop in range(1 + text.startswith(".", end))
        )


def is_proper_name(name: str) -> bool:
    """As "Vera Lind" is, while "Vera's locker" and "call Vera" only speak of someone."""
    return all(word[0].isupper() and not word.endswith(("'s", "’s")) for word in name.split())
