"""The offline extractor: English text to proposals, from spaCy's dependency parse."""

from graphmem.extract.offline.extractor import SpacyExtractor

__all__ = ["SpacyExtractor"]
