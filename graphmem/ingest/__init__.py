"""From what callers say to claims: checking, extracting, resolving names, correcting."""
