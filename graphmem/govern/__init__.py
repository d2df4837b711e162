"""Changing memory safely: versions, branches, review, forgetting and erasure."""
