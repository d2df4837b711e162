from html import unescape

import pytest
from markdown_it import MarkdownIt

from graphmem import InvalidInput
from tests.derive.support import contact, links

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def page(folder, start):
    (found,) = (folder / "entities").glob(f"{start}--*.md")
    return found


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_index_links_to_a_page_for_each_entity_which_keeps_old_facts_apart(mem, cli, tmp_path):
    contact(mem, "Marcus", "2025-01-05")
    contact(mem, "Dana", "2025-04-10")
    mem.add_fact("Acme", "headcount", 40, t_valid="2999-01-01")
    folder = tmp_path / "new" / "notes"
    assert cli("export-markdown", folder, "--json").json["pages"] == 3
    index = (folder / "index.md").read_text()
    assert f"- [Acme](entities/{page(folder, 'acme').name}): 1 current" in index
    _, current, coming, former = page(folder, "acme").read_text().split("\n## ")
    assert current.startswith("Current") and f"[Dana]({page(folder, 'dana').name})" in current
    assert coming.startswith("Not yet true") and "40 (from 2999-01-01)" in coming
    assert former.startswith("No longer") and "Marcus (from 2025-01-05 until 2025-04-10)" in former


def test_any_name_gets_a_safe_file_and_stays_text(local, tmp_path):
    names = ["../../up", "CON", "index", "a/b\\c", "林雪", "杭州", "x" * 400, "# Title", "1. One"]
    names += ["<script>x</script>", "![i](http://localhost/i.png)", "`a` *b* ~~c~~ &amp;", "- - -"]
    names += ["_a_ __b__ c_d", "2) Two", "+ More", "R&D &#60;", "[x]: y"]
    local.add_many(links(*((name, "Hub") for name in names)))
    folder = tmp_path / "notes"
    assert local.export_markdown(folder) == len(names) + 1
    assert len(list((folder / "entities").iterdir())) == len(names) + 1
    assert {path.name for path in folder.iterdir()} == {"index.md", "entities"}
    hub = page(folder, "hub").read_text(encoding="utf-8").partition("\n")[2]
    assert all(f"<li>{name} knows Hub" in unescape(RENDERER.render(hub)) for name in names)
    for path in files(folder):
        tokens = RENDERER.parse(path.read_text(encoding="utf-8").partition("\n")[2])
        inner = [child for token in tokens for child in token.children or ()]
        assert {token.type for token in inner} <= {"text", "link_open", "link_close"}
        targets = [token.attrs["href"] for token in inner if token.type == "link_open"]
        assert all((path.parent / target).is_file() for target in targets)


@pytest.mark.parametrize(
    "text", ["dana_w@acme.example", "$40, or 5% off!", "18:00 in 2025. Late", "R&D in C#", "a = b"]
)
def test_ordinary_text_can_be_copied_from_the_file(local, tmp_path, text):
    local.add_fact("Acme", "noted", text)
    local.export_markdown(tmp_path / "notes")
    assert f"- Acme noted {text} (from" in page(tmp_path / "notes", "acme").read_text()


@pytest.mark.parametrize("folder", ["", "a\0b", b"notes", None])
def test_what_is_no_folder_is_refused(local, folder):
    with pytest.raises(InvalidInput, match="must be a path"):
        local.export_markdown(folder)


def test_a_later_export_removes_its_own_stale_pages_and_nothing_else(local, tmp_path):
    contact(local, "Marcus", "2025-01-05")
    (skiff,) = local.add_fact("Pia", "owns", "Skiff").opened
    local.export_markdown(folder := tmp_path / "notes")
    mine = {
        folder / "todo.md": b"mine",
        folder / "entities" / f"mine--{'0' * 20}.md": b"mine",
        folder / "entities" / "copy of a page.md": page(folder, "pia").read_bytes(),
    }
    for path, content in mine.items():
        path.write_bytes(content)
    untouched = page(folder, "acme").stat().st_ino
    local.retract(skiff.id)
    assert local.export_markdown(folder) == 2
    assert files(folder).items() >= mine.items()
    assert len(files(folder)) == len(mine) + 3
    assert page(folder, "acme").stat().st_ino == untouched


def test_a_file_that_is_in_the_way_stops_the_export_before_it_writes(local, tmp_path):
    contact(local, "Marcus", "2025-01-05")
    (folder := tmp_path / "notes").mkdir()
    (folder / "index.md").write_text("My own index")
    with pytest.raises(InvalidInput, match="not written by graphmem"):
        local.export_markdown(folder)
    assert files(folder) == {folder / "index.md": b"My own index"}
    with pytest.raises(InvalidInput, match="cannot write"):
        local.export_markdown(folder / "index.md")


def test_the_index_stays_short_and_starts_with_the_pins(local, tmp_path):
    local.pin(local.add_fact("Hub", "located_in", "Person 0").opened[0].id)
    local.add_many(links(*((f"Person {n}", "Hub") for n in range(150))))
    assert local.export_markdown(tmp_path / "notes") == 151
    lines = (tmp_path / "notes" / "index.md").read_text().splitlines()
    assert lines[lines.index("## Pinned") + 2] == f"- {local.pins()[0].text}"
    assert len(lines) < 120 and lines[-1].startswith("51 more")
