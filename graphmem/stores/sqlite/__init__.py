"""The default store: one SQLite file, which several processes can share."""

from graphmem.stores.sqlite.store import SqliteStore

__all__ = ["SqliteStore"]
