"""Answers from the graph: a question is aligned with a path of facts. No language model is used."""
