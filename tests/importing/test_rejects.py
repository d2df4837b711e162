import csv
import json

import pytest

from graphmem import InvalidInput
from tests.importing.support import counts, episodes

TABLE = """subject,predicate,object,t_valid
Pia,owns,Skiff,2020
Pia,owns,Skiff,never
Bo,owns,Yawl,2021
"""


def fix(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.mark.parametrize("name", ["bad.csv", "bad.jsonl"])
def test_a_fixed_row_lands_once_even_if_it_now_equals_a_good_one(mem, write, tmp_path, name):
    source, rejects = write("a.csv", TABLE), tmp_path / name
    report = mem.import_file(source, rejects=rejects)

    assert counts(report) == (2, 0, 1)
    assert str(report.errors[0]).startswith(f"{source}:3: t_valid is not a time: 'never'")
    assert report.rejects_file == str(rejects)

    fix(rejects, "never", "2020")
    assert counts(mem.import_file(rejects)) == (1, 0, 0)
    assert counts(mem.import_file(rejects)) == (0, 1, 0)
    fix(source, "never", "2020")
    assert counts(mem.import_file(source)) == (0, 3, 0)
    assert [len(fact.sources) for fact in mem.facts("Pia")] == [2]


def test_fixing_the_source_first_and_then_the_rejects_doubles_nothing(local, write, tmp_path):
    source, rejects = write("a.csv", TABLE), tmp_path / "bad.csv"
    local.import_file(source, rejects=rejects)
    fix(source, "never", "2020")
    fix(rejects, "never", "2020")

    assert counts(local.import_file(source)) == (1, 2, 0)
    assert counts(local.import_file(rejects)) == (0, 1, 0)


def test_rejects_need_none_of_the_first_imports_options_and_accept_them(local, write, tmp_path):
    source = write("a.csv", "Name;Boat;Since\n;Skiff;03/04/2024\n")
    options = {
        "columns": {"subject": "Name", "object": "Boat"},
        "defaults": {"predicate": "owns"},
        "date_order": "dmy",
    }
    local.import_file(source, rejects=tmp_path / "bad.jsonl", **options)
    fix(tmp_path / "bad.jsonl", "{", '{"subject": "Pia", ')

    assert counts(local.import_file(tmp_path / "bad.jsonl")) == (1, 0, 0)
    assert counts(local.import_file(tmp_path / "bad.jsonl", **options)) == (0, 1, 0)
    assert local.facts("Pia")[0].t_valid.month == 4


def test_a_table_of_rejects_has_no_formula_and_gives_its_text_back(local, tmp_path):
    rejects = tmp_path / "bad.csv"
    values = ["=1+1", "'=2", "-3", "@x", "+4", "'plain"]
    records = [{"text": value, "at": "never", "=head": value} for value in values]
    local.add_many(records, rejects=rejects)
    with rejects.open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]

    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    rejects.write_bytes(rejects.read_bytes().replace(b'"never"', b'"2020"'))
    local.import_file(rejects)
    assert [(e.text, e.metadata) for e in episodes(local)] == [(v, {"=head": v}) for v in values]


def test_broken_json_is_kept_to_be_mended_in_place(local, write, tmp_path):
    rejects = tmp_path / "bad.jsonl"
    local.import_file(write("a.jsonl", '{"text": "One."}\n{"text": Two.}\n'), rejects=rejects)
    fix(rejects, "Two.}", '"Two."}')

    assert json.loads(rejects.read_text())["import_line"] == 2
    local.import_file(rejects)
    assert [(e.text, e.metadata) for e in episodes(local)] == [("One.", {}), ("Two.", {})]


def test_surplus_cells_are_kept_and_block_the_row_until_they_are_moved(local, write, tmp_path):
    rejects = tmp_path / "bad.csv"
    local.import_file(write("a.csv", "subject,predicate,object\nA,p,Acme, Inc\n"), rejects=rejects)

    assert counts(local.import_file(rejects)) == (0, 0, 1)
    fix(rejects, '"Acme","Inc"', '"Acme, Inc",""')
    local.import_file(rejects)
    assert local.facts("A")[0].object == "Acme, Inc"


def test_a_fixed_message_returns_to_its_thread(local, write, tmp_path):
    rejects = tmp_path / "bad.csv"
    source = write("monday.jsonl", '{"role": "user", "content": "Hi.", "confidence": 7}')
    local.import_file(source, rejects=rejects)
    fix(rejects, '"7"', '"1"')
    fix(source, "7", "1")
    local.import_file(rejects)

    assert [(e.thread, e.speaker) for e in episodes(local)] == [("monday", "user")]
    assert counts(local.import_file(source)) == (0, 1, 0)


def test_no_input_or_other_file_is_overwritten(local, write, tmp_path):
    source, other = write("in/a.csv", TABLE), write("other.csv", "precious")
    (tmp_path / "link.csv").symlink_to(source)

    for path, rejects in [
        (source, tmp_path / "link.csv"),
        (source.parent, source),
        (source, other),
    ]:
        with pytest.raises(InvalidInput, match="choose another name"):
            local.import_file(path, rejects=rejects)
    assert (source.read_text(), other.read_text(), episodes(local)) == (TABLE, "precious", [])


def test_a_clean_import_writes_no_rejects_file(local, tmp_path):
    report = local.add_many([{"text": "Fine."}], rejects=tmp_path / "bad.csv")

    assert report.rejects_file is None
    assert not (tmp_path / "bad.csv").exists()
