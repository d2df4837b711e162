"""A bi-temporal knowledge graph: memory for AI agents that stays true when facts change."""

from graphmem.answer.records import Answer
from graphmem.derive.records import Action, BeliefChange, Community, Consolidation, Summary
from graphmem.errors import (
    AuthenticationFailed,
    Conflict,
    EmbedderMismatch,
    ExtractionFailed,
    GraphmemError,
    InvalidInput,
    ModelError,
    NotFound,
    StaleBelief,
    StoreError,
    StoreUnavailable,
    UnsupportedFormat,
)
from graphmem.importing.report import ImportProgress, ImportReport, RowError
from graphmem.memory import Memory
from graphmem.model import Claim, Entity, Episode, Explanation, Fact, Receipt
from graphmem.recall.results import Recall, RecalledEpisode, RecalledFact

__all__ = [
    "Action",
    "Answer",
    "AuthenticationFailed",
    "BeliefChange",
    "Claim",
    "Community",
    "Conflict",
    "Consolidation",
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
    "Recall",
    "RecalledEpisode",
    "RecalledFact",
    "Receipt",
    "RowError",
    "StaleBelief",
    "StoreError",
    "StoreUnavailable",
    "Summary",
    "UnsupportedFormat",
]
