from click.testing import CliRunner

from pipelines.retention import main
from tests.helpers import objects


def test_the_job_applies_lifetimes_and_decay_to_each_namespace(sqlite_place):
    with sqlite_place.open() as mem, sqlite_place.open(namespace="other") as other:
        mem.add_fact("Pia", "is_doing", "a draft", at="2020", memory_type="working")
        mem.add_fact("Pia", "speaks", "Danish", at="2020", memory_type="profile")
        other.add_fact("Bo", "saw", "a heron", at="2020")
        given = ["--store", sqlite_place.address, "--half-life", "30"]
        given += ["--namespace", mem.namespace, "--namespace", "other"]
        assert "would forget 1 expired" in CliRunner().invoke(main, [*given, "--dry-run"]).output
        assert len(mem.facts()) == 2
        assert CliRunner().invoke(main, given).output.splitlines() == [
            "test: forgot 1 expired episodes, 0 decayed facts",
            "other: forgot 0 expired episodes, 1 decayed facts",
        ]
        assert objects(mem.facts()) == ["Danish"] and other.facts() == []


def test_a_missing_or_foreign_store_fails_the_job(tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database. " * 100)
    for name, cause in (("typo.db", "no store"), ("notes.txt", "not a graphmem store")):
        ran = CliRunner().invoke(main, ["--store", str(tmp_path / name)])
        assert ran.exit_code == 1 and cause in ran.output
