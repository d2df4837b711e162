"""The records that the public interface returns."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Cardinality = Literal["one", "many"]
Precision = Literal["instant", "day", "week", "month", "quarter", "year"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
