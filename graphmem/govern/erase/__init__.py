"""Erasure: the only operation that destroys anything."""
