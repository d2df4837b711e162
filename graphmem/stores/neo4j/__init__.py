"""The production store: a Neo4j server or cluster."""

from graphmem.stores.neo4j.store import Neo4jStore

__all__ = ["Neo4jStore"]
