"""The command mirrors the library."""

import io
import json
import socket
import subprocess
import sys

import pytest

from graphmem.cli import common


def test_a_story_from_the_command_line(cli, mem):
    cli("define", "contact", "--cardinality", "one")
    first = cli("add-fact", "Acme", "contact", "Marcus", "--t-valid", "2025-01-05", "--json").json
    second = cli("add-fact", "Acme", "contact", "Dana", "--t-valid", "2025-04-10")
    assert "closed    Acme contact Marcus (from 2025-01-05 until 2025-04-10)" in second.out
    assert cli("--json", "facts", "--about", "Acme").json == [
        json.loads(fact.model_dump_json()) for fact in mem.facts(about="Acme")
    ]
    assert "Marcus" in cli("facts", "Acme", "--as-of", "2025-03-01").out
    assert cli("facts", "--believed-at", first["commit"], "--json").json == first["opened"]
    dana = cli("correct", mem.facts()[0].id, "--t-invalid", "2025-05-01", "--json").json["closed"]
    dana = cli("correct", dana[0]["id"], "--reopen", "--json").json["opened"]
    assert "Closed by" in cli("explain", mem.history("Acme")[0].id).out
    cli("retract", dana[0]["id"], "--reason", "wrong account")
    cli("end-fact", "Acme", "contact", "Marcus", "--t-invalid", "2025-06-01")
    assert cli("history", "Acme").out.splitlines()[2].split()[:5] == [
        *("Acme", "contact", "Marcus", "2025-01-05", "2025-06-01")
    ]


def test_entities_from_the_command_line(cli):
    receipt = cli("add-fact", "Bob", "knows", "Ila", "--metadata", '{"a": 1}', "--json").json
    assert cli("episode", receipt["episode_id"], "--json").json["metadata"] == {"a": 1}
    cli("add-entity", "Robert", "--kind", "person")
    cli("alias", "Robert", "Rob")
    cli("merge-entities", "Bob", "--into", "Rob")
    assert cli("entities", "Bob", "--json").json[0]["name"] == "Robert"
    cli("split-entity", "Robert", "--name", "Bob")
    assert cli("facts", "--json").json[0]["subject"] == "Bob"


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["add-fact", "a", "b", "c", "--t-valid", "soon"], 1, "t_valid is not a time"),
        (["add-fact", "", "b", "c"], 1, "subject is empty"),
        (["add-fact", "a", "b", "c", "--metadata", "{"], 2, "not JSON"),
        (["add-fact", "a", "b", "c", "--namespace", ""], 2, "it is empty"),
        (["add-fact", "a", "b", "-5"], 2, "Put -- before"),
        (["add-fact", "a"], 2, "Missing argument"),
        (["facts", "--store", "typo.db"], 1, "no store at typo.db"),
        (["facts", "--store", "."], 1, "must be a file"),
        (["audit", "nothing", "--show"], 1, "true_now"),
    ],
)
def test_an_error_is_one_line(run_cli, tmp_path, monkeypatch, arguments, status, cause):
    monkeypatch.chdir(tmp_path)
    ran = run_cli(*arguments)
    assert (ran.status, ran.out, ran.err.count("\n")) == (status, "", 1)
    assert cause in ran.err
    assert not (tmp_path / "typo.db").exists()


def test_a_cluster_that_is_down_is_one_line():
    # In a process of its own, because pytest would catch what the driver logs.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        store = f"neo4j://127.0.0.1:{closed.getsockname()[1]}"
        command = [sys.executable, "-c", "from graphmem.cli import main; main()", "facts"]
        ran = subprocess.run([*command, "--store", store], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr.count("\n")) == (1, 1)
    assert "is it up?" in ran.stderr


def test_believed_at_takes_a_year_unless_there_is_such_a_commit(cli, mem, monkeypatch):
    said = {"subject": "Pia", "predicate": "lives_in"}
    mem.add_many(said | {"object": f"T{y}", "recorded_at": f"{y}-06-01"} for y in (2024, 2025))
    assert [f["object"] for f in cli("facts", "--believed-at", 2025, "--json").json] == ["T2024"]
    assert "has commits up to 2" in cli("facts", "--believed-at", 99).err
    monkeypatch.setattr(common, "_YEARS", range(1, 3))
    ran = cli("facts", "--believed-at", 1)
    assert "T2024" in ran.out
    assert "read as a commit number" in ran.err


def test_tables_show_times_in_the_given_zone(cli):
    zone = ("--timezone", "Europe/Berlin")
    span = ("--t-valid", "2020-04-10", "--t-invalid", "2021-01-05T09:00")
    cli("add-fact", "Pia", "owns", "Skiff", *span, *zone)
    assert "2020-04-10   2021-01-05T09:00:00+01:00" in cli("history", "Pia", *zone).out
    assert "2020-04-09T22:00:00Z" in cli("history", "Pia").out


def test_a_mistyped_namespace_is_pointed_out(cli, mem):
    mem.add_fact("Pia", "owns", "Skiff")
    assert cli("facts", "Bo").err == ""
    assert "is empty" in cli("facts", "--namespace", f"{mem.namespace}x").err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_piped_text_is_read_in_its_own_encoding(run_cli, sqlite_place, monkeypatch, encoding):
    store = ("--store", sqlite_place.address)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("Hi, Zoë!".encode(encoding))))
    run_cli("add", "-", "--id", "hi", *store)
    assert run_cli("episode", "hi", "--json", *store).json["text"] == "Hi, Zoë!"


def test_stored_text_is_neither_markup_nor_a_terminal_command(run_cli, sqlite_place):
    store = ("--store", sqlite_place.address)
    run_cli("add-fact", "[bold]x[/]", "says", "\x1b[2J:smile:", *store)
    out = run_cli("facts", *store).out
    assert "[bold]x[/]" in out
    assert "\\x1b[2J:smile:" in out


def test_audit_takes_parameters(run_cli, neo4j_place, monkeypatch):
    monkeypatch.setenv("NEO4J_USERNAME", neo4j_place.auth[0])
    monkeypatch.setenv("NEO4J_PASSWORD", neo4j_place.auth[1])
    store = ("--store", neo4j_place.address, "--namespace", neo4j_place.namespace)
    run_cli("add-fact", "Ila", "lives_in", "Oslo", "--t-valid", "2020", *store)
    assert "Oslo" in run_cli("audit", "as_of", "as_of=2020-01-01", *store).out
    assert run_cli("audit", "as_of", "as_of=2019-12-31", "--json", *store).json == []
    assert "learned_late" in run_cli("audit").out
