"""Extraction by a language model behind OpenAI's protocol."""

from graphmem.extract.llm.extractor import LLMExtractor

__all__ = ["LLMExtractor"]
