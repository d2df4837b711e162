"""The stores, and the choice between them by address."""

import os
import re

from graphmem.errors import InvalidInput
from graphmem.stores.protocol import Store

_SCHEME = re.compile(r"([A-Za-z][\w+]+)://")
_NEO4J_SCHEMES = {base + tls for base in ("bolt", "neo4j") for tls in ("", "+s", "+ssc")}


def is_server(address: str) -> bool:
    return _SCHEME.match(address) is not None


def is_path(value: object) -> bool:
    """Whether the system could take it as the name of a file."""
    try:
        encoded = os.fsencode(value) if isinstance(value, str | os.PathLike) else b""
    except UnicodeEncodeError:
        return False
    return bool(encoded.strip()) and b"\0" not in encoded


def open_store(
    address: str | os.PathLike[str],
    *,
    auth: tuple[str, str] | None = None,
    database: str | None = None,
) -> Store:
    if not is_path(address):
        raise InvalidInput("the store must be a file path or a Neo4j address such as bolt://host")
    text = os.fsdecode(address)
    scheme = _SCHEME.match(text)
    if scheme is None:
        from graphmem.stores.sqlite import SqliteStore

        return SqliteStore(text)
    if scheme[1].lower() not in _NEO4J_SCHEMES:
        raise InvalidInput(
            f"no store has the scheme {scheme[1]}://: give a file path, or a bolt://, neo4j:// "
            "or neo4j+s:// address"
        )
    from graphmem.stores.neo4j import Neo4jStore

    return Neo4jStore(text, auth=auth, database=database)
