"""Check the time queries on real data, against answers worked out without graphmem.

The presidents are from unitedstates/congress-legislators, kept by volunteers. YAGO11k is by
Dasgupta et al. `--data` is the folder that holds `congress/` and `yago11k/`.
"""

import argparse
import csv
import random
import re
import sys
import tempfile
import uuid
from collections import Counter, defaultdict
from datetime import date
from pathlib import Path

import yaml

from graphmem import Memory


def presidents(memory: Memory, data: Path) -> bool:
    """Start dates alone, shuffled, must give every span its real end."""
    people = yaml.safe_load((data / "congress" / "executive.yaml").read_text(encoding="utf-8"))
    terms = sorted(
        (term["start"], term["end"], f"{person['name']['last']} {person['id']['govtrack']}")
        for person in people
        for term in person["terms"]
        if term["type"] == "prez"
    )
    expected: list[list[str | None]] = []
    for start, end, name in terms:
        if expected and expected[-1][0] == name:
            expected[-1][2] = end
        else:
            expected.append([name, start, end])
    expected[-1][2] = None
    memory.define("president", cardinality="one")
    for start, _, name in random.Random(0).sample(terms, len(terms)):
        memory.add_fact("United States", "president", name, t_valid=start)
    found = [
        [fact.object, str(fact.t_valid.date()), fact.t_invalid and str(fact.t_invalid.date())]
        for fact in memory.history("United States", "president")
    ]
    right = sum(span in expected for span in found)
    print(
        f"Presidents: {len(terms)} starts gave {len(found)} spans; {right} of {len(expected)} true"
    )
    return found == expected


def _first_day(written: str) -> date | None:
    """Unknown parts are `#`. Raises ValueError for a date that cannot be."""
    if written.startswith("#"):
        return None
    if not (parts := re.fullmatch(r"(\d+)-(\d\d|##)-(\d\d|##)", written)):
        raise ValueError(written)
    return date(*(1 if part == "##" else int(part) for part in parts.groups()))


def yago(memory: Memory, data: Path) -> bool:
    """Imported as a dirty file, then asked at random times, half of them on a boundary."""

    def table(name: str) -> list[list[str]]:
        text = (data / "yago11k" / f"{name}.txt").read_text(encoding="utf-8")
        return [line.split("\t") for line in text.splitlines()]

    entities, relations = (
        {row[1]: row[0].strip("<>") for row in table(name)} for name in ("entity2id", "relation2id")
    )
    rows = [
        (entities[subject], relations[predicate], entities[object], start, end)
        for part in ("train", "valid", "test")
        for subject, predicate, object, start, end in table(part)
    ]
    truth, faults = defaultdict(list), Counter()
    for subject, predicate, object, *written in rows:
        try:
            start, end = map(_first_day, written)
        except ValueError:
            faults["have an unreadable date"] += 1
            continue
        if start and end and end <= start:
            faults["end before they start" if end < start else "end as they start"] += 1
        elif start:
            truth[subject].append((predicate, object, start, end))
    impossible = faults.total()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "yago.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(
                [("subject", "predicate", "object", "t_valid", "t_invalid"), *rows]
            )
        report = memory.import_file(path)
    dice, subjects, right = random.Random(0), sorted(truth), 0
    for _ in range(1000):
        subject = dice.choice(subjects)
        bounds = [bound for row in truth[subject] for bound in row[2:] if bound]
        anytime = date(dice.randint(1850, 2020), dice.randint(1, 12), dice.randint(1, 28))
        time = dice.choice([dice.choice(bounds), anytime])
        expected = {
            (predicate, object)
            for predicate, object, start, end in truth[subject]
            if start <= time and (end is None or time < end)
        }
        right += expected == {(f.predicate, f.object) for f in memory.facts(subject, as_of=time)}
    print(
        f"YAGO11k: {report.added} rows landed and {report.rejected} were reported, of {impossible} "
        f"impossible; {right} of 1000 as-of answers equal a brute-force filter"
    )
    print("  " + ", ".join(f"{count} {fault}" for fault, count in faults.most_common()))
    return right == 1000 and report.rejected == impossible


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--store", default=":memory:")
    arguments = parser.parse_args()
    passed = True
    for check in (presidents, yago):
        with Memory(arguments.store, namespace=f"exactness-{uuid.uuid4().hex}") as memory:
            passed &= check(memory, arguments.data)
            problems = memory.verify().problems
            print(f"  verify: {len(problems)} problems")
            passed &= not problems
    sys.exit(not passed)


if __name__ == "__main__":
    main()
