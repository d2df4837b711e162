"""One namespace of a store as a bi-temporal graph: commits that change it, views that read it."""
