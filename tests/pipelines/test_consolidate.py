from click.testing import CliRunner

from pipelines.consolidate import main
from tests.derive.support import contact, derived_notes, set_clock
from tests.openai_server import ScriptedServer, failure, says


def counts(report):
    return report.checked, report.summaries, report.communities


def test_each_run_refreshes_only_what_a_write_or_the_clock_changed(mem):
    assert counts(mem.consolidate()) == (0, 0, 0)
    contact(mem, "Marcus", "2025-01-05")
    mem.add_fact("Olek", "headcount", 1)
    last = mem.add_fact("Pia", "owns", "Skiff", t_valid="2025", t_invalid="2900")
    assert derived_notes(mem) == {}
    assert counts(mem.consolidate()) == (5, 5, 2)
    again = mem.consolidate()
    assert (counts(again), again.commit) == ((0, 0, 0), last.commit)
    contact(mem, "Marcus", "2025-02-01")
    assert counts(mem.consolidate()) == (2, 0, 0)
    contact(mem, "Dana", "2025-04-10")
    assert counts(mem.consolidate()) == (3, 3, 1)
    set_clock(mem, "2900")
    assert counts(mem.consolidate()) == (2, 2, 0)
    assert not any("Skiff" in body for body in derived_notes(mem).values())


def test_the_job_reports_an_llms_failures_and_the_next_run_tries_only_those(sqlite_place):
    with sqlite_place.open() as mem:
        contact(mem, "Marcus", "2025-01-05")
    with ScriptedServer(says("Prose."), failure(400), failure(400), says("Prose.")) as server:
        arguments = ["--store", sqlite_place.address, "--namespace", sqlite_place.namespace]
        arguments += ["--llm", "writer", "--llm-url", server.url]
        first, second, third = (CliRunner().invoke(main, arguments) for _ in range(3))
    assert (first.exit_code, second.exit_code, third.exit_code) == (3, 0, 0)
    assert "the LLM failed on 2" in first.output
    assert "1 entity and 1 community" in second.output
    assert "checked 0" in third.output
    assert len(server.requests) == 5


def test_a_mistyped_store_is_an_error_and_is_not_created(tmp_path):
    ran = CliRunner().invoke(main, ["--store", str(tmp_path / "typo.db")])
    assert (ran.exit_code, list(tmp_path.iterdir())) == (1, [])
