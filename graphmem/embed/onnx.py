"""The default embedder: all-MiniLM-L6-v2 on onnxruntime, with no key and no PyTorch."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from graphmem.embed.onnx_model import OnnxModel

_WIDTH = 384
# One session serves every embedder of the process. Its makers cut texts at 256 tokens too.
_MODEL = OnnxModel("Xenova/all-MiniLM-L6-v2", max_tokens=256)


class OnnxEmbedder:
    """Unit vectors of 384 dimensions for English text. The model is fetched at first use."""

    @property
    def name(self) -> str:
        return "onnx:all-MiniLM-L6-v2"

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = np.empty((len(texts), _WIDTH), dtype=np.float32)
        for positions, tokens in _MODEL.run(texts):
            vectors[positions] = tokens.mean(axis=1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors
