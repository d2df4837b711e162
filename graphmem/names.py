"""When two spellings are the same name, and the ids that follow from a name."""

import re
import unicodedata
from functools import lru_cache
from hashlib import blake2b

_SEPARATORS = re.compile(r"[\s_-]+")


def digest(text: str, size: int = 10) -> str:
    return blake2b(text.encode(), digest_size=size).hexdigest()


def tidy(name: str) -> str:
    """A name as it is shown: composed, with single spaces."""
    return " ".join(unicodedata.normalize("NFC", name).split())


@lru_cache(maxsize=4096)
def predicate_key(predicate: str) -> str:
    """ "Works at", "works-at" and "works_at" are one predicate."""
    folded = tidy(predicate).casefold()
    return _SEPARATORS.sub("_", folded).strip("_") or folded
