"""What an import tells its caller."""

from graphmem.model import Record


class RowError(Record):
    """A row that did not land, or a whole file of a folder (then `line` is None).

    For `add_many`, `file` is None and `line` counts the records from 1.
    """

    file: str | None
    line: int | None
    cause: str

    def __str__(self) -> str:
        if self.file is None:
            return f"record {self.line}: {self.cause}"
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.cause}"


class ImportProgress(Record):
    """The totals so far, and how many of the input's bytes lie behind them."""

    file: str | None
    added: int
    skipped: int
    rejected: int
    bytes_read: int
    bytes_total: int


class ImportReport(Record):
    """The outcome of an import. In a dry run, the counts say what would happen."""

    added: int
    skipped: int
    rejected: int
    errors: list[RowError]
    """The first 10,000 rejected rows. The rejects file has them all."""
    notes: list[str]
    """How the input was read, wherever that took a decision."""
    rejects_file: str | None
    dry_run: bool
