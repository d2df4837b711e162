"""Branches: claims that main does not count yet."""
