"""A bi-temporal knowledge graph: memory for AI agents that stays true when facts change."""

from graphmem.errors import (
    AuthenticationFailed,
    Conflict,
    EmbedderMismatch,
    ExtractionFailed,
    GraphmemError,
    InvalidInput,
    ModelError,
    NotFound,
    StoreError,
    StoreUnavailable,
    UnsupportedFormat,
)
from graphmem.importing.report import ImportProgress, ImportReport, RowError
from graphmem.memory import Memory
from graphmem.model import Claim, Entity, Episode, Explanation, Fact, Receipt

__all__ = [
    "AuthenticationFailed",
    "Claim",
    "Conflict",
    "EmbedderMismatch",
    "Entity",
    "Episode",
    "Explanation",
    "ExtractionFailed",
    "Fact",
    "GraphmemError",
    "ImportProgress",
    "ImportReport",
    "InvalidInput",
    "Memory",
    "ModelError",
    "NotFound",
    "Receipt",
    "RowError",
    "StoreError",
    "StoreUnavailable",
    "UnsupportedFormat",
]
