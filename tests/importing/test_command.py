import io
import json
import sys

from tests.helpers import timeline

TABLE = "subject,predicate,object,t_valid\nPia,owns,Skiff,2020\nBo,owns,Yawl,never\n"


def test_bad_rows_are_named_saved_and_shown_in_the_exit_status(cli, mem, write, tmp_path):
    source, rejects = write("boats.csv", TABLE), tmp_path / "boats.rejects.csv"
    ran = cli("import", source)

    assert ran.status == 3
    assert f"{source}:3: t_valid is not a time" in ran.err
    assert "1 added, 0 skipped, 1 rejected" in ran.out
    assert str(rejects) in ran.out
    assert "no vectors yet" in ran.err

    rejects.write_bytes(rejects.read_bytes().replace(b'"never"', b'"2021"'))
    assert cli("import", rejects).status == 0
    assert timeline(mem, "Bo") == [("Yawl", "2021-01-01", None)]


def test_a_second_run_neither_copies_the_rejects_nor_overwrites_fixes(cli, write, tmp_path):
    source, rejects = write("boats.csv", TABLE), tmp_path / "boats.rejects.csv"
    cli("import", source)
    cli("import", source)
    assert list(tmp_path.glob("*.rejects.*")) == [rejects]

    rejects.write_text("half fixed")
    assert "boats.rejects.2.csv" in cli("import", source).out
    assert rejects.read_text() == "half fixed"


def test_a_dry_run_reports_as_json_and_leaves_nothing(cli, mem, write, tmp_path):
    ran = cli("import", write("boats.csv", TABLE), "--dry-run", "--json")
    report = json.loads(ran.out)

    assert (ran.status, report["added"], report["errors"][0]["line"]) == (3, 1, 3)
    assert (mem.facts("Pia"), list(tmp_path.glob("*.rejects.*"))) == ([], [])


def test_standard_input_with_a_mapping(cli, mem, monkeypatch):
    piped = io.BytesIO(b"Name\tBoat\tBought\nPia\tSkiff\t03/04/2024\n")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
    mapping = ["--map=subject=Name", "--map=object=Boat", "--map=t_valid=Bought"]
    ran = cli("import", "-", *mapping, "--predicate=owns", "--date-order=dmy", "--delimiter=tab")

    assert ran.status == 0, ran.err
    assert timeline(mem, "Pia", "owns") == [("Skiff", "2024-04-03", None)]


def test_a_missing_file_is_one_line(run_cli, tmp_path):
    ran = run_cli("import", tmp_path / "absent.csv", "--store", tmp_path / "memory.db")

    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert "absent.csv: No such file" in ran.err
    assert not (tmp_path / "memory.db").exists()


def test_a_dry_run_makes_no_store(run_cli, write, tmp_path):
    store = tmp_path / "new.db"
    ran = run_cli("import", write("boats.csv", TABLE), "--dry-run", "--store", store)

    assert ("1 added" in ran.out, store.exists()) == (True, False)
