"""Rerankers: a query and texts in, a relevance for each text out."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graphmem.embed.onnx_model import OnnxModel


class Reranker(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> ArrayLike:
        """One number a text, on any scale. Higher is more relevant."""


class CrossEncoder:
    """A cross-encoder from the Hugging Face hub with `onnx/model.onnx`, fetched at first use."""

    def __init__(self, model: str = "cross-encoder/ms-marco-MiniLM-L6-v2") -> None:
        self._model = OnnxModel(model, max_tokens=320)

    def score(self, query: str, texts: Sequence[str]) -> NDArray[np.float32]:
        scores = np.empty(len(texts), dtype=np.float32)
        for positions, logits in self._model.run([(query, text) for text in texts]):
            scores[positions] = logits[:, -1]
        return scores
