"""Dates and spans in English text. No model is loaded."""

from graphmem.dates.expressions import Prefer
from graphmem.dates.periods import Period, find_periods

__all__ = ["Period", "Prefer", "find_periods"]
