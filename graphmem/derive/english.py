"""The words in english.yaml."""

import re
from functools import cache
from importlib.resources import files

from graphmem.model import Record


class English(Record):
    nothing: str
    since: str
    between: str
    disputed: str
    omitted: str
    community: str
    instructions: str
    broad: list[str]


@cache
def english() -> English:
    import yaml

    text = (files(__package__) / "english.yaml").read_text(encoding="utf-8")
    return English.model_validate(yaml.safe_load(text))


def is_broad(question: str) -> bool:
    return _broad().search(question) is not None


@cache
def _broad() -> re.Pattern[str]:
    return re.compile("|".join(english().broad), re.IGNORECASE)
