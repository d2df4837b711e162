"""Ranked search over an in-process index of one namespace. `docs/recall.md` describes it."""
