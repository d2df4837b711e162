"""Real Neo4j servers for tests. docs/testing.md says where they come from."""

import os
import secrets
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

import pytest

from scripts.neo4j_server import LINES, Neo4jServer, ServerError


class Address(NamedTuple):
    uri: str
    auth: tuple[str, str]


@pytest.fixture(scope="session")
def neo4j_server():
    """A server that all tests share, with `.uri` and `.auth`. Use a namespace of your own."""
    if uri := os.environ.get("GRAPHMEM_TEST_NEO4J_URI"):
        user = os.environ.get("NEO4J_USERNAME", "neo4j")
        yield Address(uri, (user, os.environ.get("NEO4J_PASSWORD", "")))
    else:
        with _container() if _docker_runs() else _script_server(heap="1g") as server:
            yield Address(server.uri, server.auth)


@pytest.fixture
def private_neo4j():
    """A running `Neo4jServer` of this test's own, to `kill`, `stop` and `start` again."""
    with _script_server() as server:
        yield server


def _line():
    line = os.environ.get("GRAPHMEM_TEST_NEO4J_LINE") or "lts"
    if line not in LINES:
        pytest.fail(f"GRAPHMEM_TEST_NEO4J_LINE must be {' or '.join(LINES)}", pytrace=False)
    return line


@contextmanager
def _script_server(**options):
    with ExitStack() as stack:
        try:
            server = stack.enter_context(Neo4jServer(_line(), **options))
        except ServerError as error:
            reason = f"no Neo4j server to test with: {error}"
            if os.environ.get("CI") or os.environ.get("GRAPHMEM_TEST_REQUIRE_NEO4J"):
                pytest.fail(reason, pytrace=False)
            pytest.skip(reason)
        yield server


def _docker_runs():
    import docker

    try:
        with closing(docker.from_env(timeout=5)) as client:
            return client.ping()
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def _container():
    from testcontainers.community.neo4j import Neo4jContainer

    line = LINES[_line()]
    auth = ("neo4j", secrets.token_hex(16))
    container = Neo4jContainer(f"neo4j:{line.version}", username=auth[0], password=auth[1])
    # `with_bind_ports` takes no interface, and Docker's default is all of them.
    container.ports = {str(container.port): ("127.0.0.1", None)}
    for setting in (
        "dbms.usage_report.enabled=false",
        "client.allow_telemetry=false",
        "dbms.security.auth_max_failed_attempts=0",
        *line.settings,
    ):
        key, value = setting.split("=")
        container.with_env("NEO4J_" + key.replace("_", "__").replace(".", "_"), value)
    with container:
        yield Address(container.get_connection_url(), auth)
