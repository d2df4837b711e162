"""Moving a namespace whole, with every time and id intact: as an export, or between stores."""

from graphmem.transfer.lines import MARK, restore

__all__ = ["MARK", "restore"]
