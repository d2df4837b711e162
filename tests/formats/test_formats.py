"""What a released format stored opens whole, and takes further writes."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import neo4j
import pytest

from graphmem.rows import FORMAT_VERSION
from tests.formats.samples import NAMESPACE, RECORDS, answers, decoded, open_sample
from tests.helpers import objects


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def sample(request):
    return Path(__file__).parent / str(request.param)


def assert_whole(mem, sample):
    assert answers(mem) == json.loads((sample / "answers.json").read_text())
    found = mem.recall("main contact of Acme", as_of="2025-02-01")
    assert ("Marcus" in objects(found.facts), found.pending_vectors) == (True, 0)
    assert mem.add_many(RECORDS).skipped == len(RECORDS)
    receipt = mem.add_fact("ACME", "Main Contact", "Yan", t_valid="2026-01-01")
    assert objects(receipt.closed) == ["Dana"]
    assert mem.verify().problems == []


def test_a_sqlite_file(sample, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as db:
        db.executescript((sample / "sqlite.sql").read_text())
    with open_sample(tmp_path / "old.db") as mem:
        assert_whole(mem, sample)


def test_a_neo4j_graph(sample, neo4j_place):
    address, namespace, auth = neo4j_place
    lines = (sample / "neo4j.jsonl").read_text().replace(NAMESPACE, namespace).splitlines()
    with open_sample(*neo4j_place) as mem, neo4j.GraphDatabase.driver(address, auth=auth) as driver:
        for item in (json.loads(line, object_hook=decoded) for line in lines):
            if "node" in item:
                query = f"CREATE (n:{':'.join(item['labels'])}) SET n = $node"
            else:
                query = """MATCH (s:Term {namespace: $name, id: $s})
                    MATCH (o:Term {namespace: $name, id: $o})
                    CREATE (s)-[f:FACT]->(o) SET f = $edge"""
            driver.execute_query(query, item, name=namespace)
        assert_whole(mem, sample)


def test_an_export(sample, place):
    with open_sample(*place) as mem:
        mem.import_file(sample / "export.jsonl")
        assert_whole(mem, sample)
