"""Episodes in plain English, through the whole pipeline, and what must be true after them."""

import pytest

from benchmarks.extraction import CASES, failures, read_cases
from graphmem import Memory

ALL = [case for path in sorted(CASES.glob("text*.jsonl")) for case in read_cases(path)]


@pytest.mark.parametrize("case", ALL, ids=lambda case: case["name"])
def test_text_gives_the_right_timeline(case, tmp_path):
    with Memory(str(tmp_path / "memory.db")) as memory:
        assert failures(case, memory) == []


def test_the_checker_reports_each_kind_of_mistake(tmp_path):
    texts = {"2025-01-05": "Pia lives in Oslo.", "2025-02-05": "Pia moved to Rome."}
    case = {
        "episodes": [{"at": at, "text": text} for at, text in texts.items()],
        "checks": [{"true": [["Pia", "Oslo"], ["Pia", "Bern"]], "false": [["Pia", "Rome"]]}],
    }
    with Memory(str(tmp_path / "memory.db")) as memory:
        kinds = [kind for kind, _ in failures(case, memory)]
    assert kinds == ["false closure", "missed fact", "missed closure"]
