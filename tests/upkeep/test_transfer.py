"""Export, restore and copy keep every time and id."""

import csv
import json

import pytest

from graphmem import Conflict, InvalidInput, Memory, StoreError
from graphmem.graph.ledger import pages
from graphmem.rows import VectorsRow
from graphmem.stores.tables import TABLES
from graphmem.transfer import loading
from tests.helpers import WordExtractor, objects, triples


def fill(mem):
    mem.define("main_contact", cardinality="one")
    mem.add(
        "Acme main_contact Marcus", at="2025-01-05T09:00+02:00", thread="t", metadata={"a": [1]}
    )
    dana = mem.add_fact("Acme", "main_contact", "Dana", t_valid="2025-04-10", confidence=0.5)
    mem.correct(dana.opened[0].id, t_valid="2025-04-12", reason="the letter")
    mem.add_fact("Acme", "founded", 1969, t_valid="1969-07-20T20:17:40.000001Z")
    mem.alias("Acme", "Acme Corp")
    return mem


def everything(mem):
    ledger = mem._ledger
    return {
        kind.__name__: [row for page in pages(ledger.store, kind, ledger.namespace) for row in page]
        for kind in TABLES
    }


@pytest.fixture
def full(open_memory):
    return fill(open_memory(extractor=WordExtractor()))


@pytest.mark.parametrize("name", ["all.jsonl", "all.jsonl.gz"])
def test_an_export_restores_whole_and_only_once(full, open_memory, tmp_path, name):
    full.export(tmp_path / name)
    restored = open_memory("-restored")
    assert restored.import_file(tmp_path / name).added == 4
    assert everything(restored) == everything(full)
    assert everything(full)[VectorsRow.__name__]
    assert restored.facts("Acme Corp", believed_at=full.verify().commit) == full.facts("Acme")
    assert restored.import_file(tmp_path / name).skipped == 4
    restored.add_fact("Acme", "main_contact", "Noor")
    assert objects(restored.facts("Acme", "main_contact")) == ["Noor"]
    assert restored.verify().problems == []


def test_an_export_leaves_out_what_is_written_meanwhile(full, open_memory):
    before, dump = full.history("Acme"), loading.dump(full._ledger)
    full.add_fact("Acme", "main_contact", "Noor")
    full.add_fact("Acme", "founded", 1969)
    full.retract(full.facts("Acme", "founded")[0].id)
    restored = open_memory("-restored")
    loading.load(restored._ledger, dump)
    assert (restored.history("Acme"), restored.verify().problems) == (before, [])


@pytest.mark.parametrize("damage", ["cut", "gap", "type"])
def test_a_damaged_export_restores_nothing(full, open_memory, tmp_path, damage):
    path = tmp_path / "all.jsonl"
    full.export(path)
    lines = path.read_text().splitlines()
    if damage == "type":
        lines[-3] = json.dumps({**json.loads(lines[-3]), "row": {"id": []}})
    else:
        del lines[-1 if damage == "cut" else 9]
    path.write_text("\n".join(lines))
    target = open_memory("-restored")
    with pytest.raises(InvalidInput, match="export it again"):
        target.import_file(path)
    assert not any(everything(target).values())
    assert target.add_fact("a", "b", "c").commit == 1


def test_an_interrupted_restore_shows_nothing_and_can_be_run_again(full, open_memory):
    def interrupted(rows):
        yield from rows
        raise KeyboardInterrupt

    target, dump = open_memory("-restored"), loading.dump(full._ledger)
    with pytest.raises(KeyboardInterrupt):
        loading.load(target._ledger, dump._replace(rows=interrupted(dump.rows)))
    assert target.facts() == []
    with pytest.raises(Conflict, match="interrupted"):
        target.add_fact("a", "b", "c")
    loading.load(target._ledger, loading.dump(full._ledger))
    assert everything(target) == everything(full)


def test_a_restore_overwrites_nothing(full, open_memory, tmp_path):
    full.export(tmp_path / "all.jsonl")
    with pytest.raises(InvalidInput, match="exists"):
        full.export(tmp_path / "all.jsonl")
    target = open_memory("-busy")
    target.add_fact("a", "b", "c")
    with pytest.raises(Conflict, match="not empty"):
        target.import_file(tmp_path / "all.jsonl")
    assert triples(target.facts()) == [("a", "b", "c")]


def test_csv_is_safe_in_a_spreadsheet_and_imports_again(sqlite_place, tmp_path):
    with sqlite_place.open() as mem, sqlite_place.open(namespace="again") as again:
        mem.add_fact("=1+1", "@x", "'=2", t_valid="2024-01-01", t_invalid="2999-01-01")
        mem.export(tmp_path / "facts.csv")
        with open(tmp_path / "facts.csv", encoding="utf-8-sig", newline="") as file:
            assert list(csv.reader(file))[1] == ["'=1+1", "'@x", "''=2", "2024-01-01", "2999-01-01"]
        again.import_file(tmp_path / "facts.csv")
        assert triples(again.facts()) == triples(mem.facts())


def test_copy_goes_to_neo4j_and_back(neo4j_place, run_cli, tmp_path, monkeypatch):
    monkeypatch.setenv("NEO4J_USERNAME", neo4j_place.auth[0])
    monkeypatch.setenv("NEO4J_PASSWORD", neo4j_place.auth[1])
    names = [neo4j_place.namespace, neo4j_place.namespace + "-second"]
    first, back = tmp_path / "first.db", tmp_path / "back.db"
    for name in names:
        fill(Memory(first, namespace=name, extractor=WordExtractor())).close()
    assert run_cli("copy", first, neo4j_place.address, "--json").json == dict.fromkeys(names, 4)
    assert run_cli("copy", first, neo4j_place.address).out.count("already there") == 2
    for name in names:
        assert run_cli("copy", neo4j_place.address, back, "--namespace", name).status == 0
        with Memory(first, namespace=name) as one, Memory(back, namespace=name) as other:
            assert everything(one) == everything(other)


def test_an_export_that_the_store_refuses_leaves_the_namespace_usable(open_memory, tmp_path):
    source, target, path = open_memory(), open_memory("-new"), tmp_path / "all.jsonl"
    source.add_fact("Pia", "owns", "Skiff")
    source.export(path)
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(lines[:2] + lines[1:]))
    with pytest.raises(StoreError):
        target.import_file(path)
    assert target.add_fact("Pia", "owns", "Yawl").commit == 1
