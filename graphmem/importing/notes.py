"""Decisions about the input that its owner should hear of."""

_MOST = 100


class Notes:
    """Each note once, however many rows or files gave rise to it."""

    def __init__(self) -> None:
        self._seen: dict[str, None] = {}

    def add(self, note: str) -> None:
        if len(self._seen) < _MOST:
            self._seen[note] = None

    def all(self) -> list[str]:
        return list(self._seen)
