"""Batch import: files become rows, rows become records, and records go to the one writer."""
