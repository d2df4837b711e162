"""Predicates and entity kinds: knowledge of a domain, as data."""

from graphmem.ontology.schema import Ontology, Predicate

__all__ = ["Ontology", "Predicate"]
