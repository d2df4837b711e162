"""The timeline cases, through `Memory`, in every order that must not matter."""

import json
from itertools import permutations
from pathlib import Path

import pytest

from tests.helpers import timeline

LINES = (Path(__file__).parent.parent / "cases" / "timelines.jsonl").read_text().splitlines()
CASES = [json.loads(line) for line in LINES]


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_claims_give_their_timeline(mem, case):
    mem.define("slot", cardinality=case["cardinality"])
    orders = permutations(case["claims"]) if case["any_order"] else [case["claims"]]
    for number, order in enumerate(orders):
        subject = f"subject {number}"
        for claim in order:
            times = {key: value for key, value in claim.items() if key not in ("holds", "ends")}
            if "holds" in claim:
                mem.add_fact(subject, "slot", claim["holds"], **times)
            else:
                mem.end_fact(subject, "slot", claim["ends"], **times)
        assert timeline(mem, subject) == [tuple(span) for span in case["timeline"]]
