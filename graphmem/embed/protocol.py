"""What an embedder does."""

from collections.abc import Sequence
from typing import Protocol

from numpy.typing import ArrayLike


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Recorded with the vectors, so it must differ between models. It loads no model."""

    def embed(self, texts: Sequence[str]) -> ArrayLike:
        """One vector a text, all of one width. They need not be normalised."""
