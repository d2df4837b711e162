"""FactConsolidation from raw text: `ask` beside BM25 and vector baselines.

python -m benchmarks.consolidation --data DIR [--store ADDRESS]

The data is MemoryAgentBench's (Hu et al.), built from MQuAKE. Later sentences override earlier
ones, and a question takes one to four hops.
"""

import argparse
import json
import math
import re
import statistics
import tempfile
import time
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np
import Stemmer

from graphmem import Answer, Memory
from graphmem.embed.onnx import OnnxEmbedder

START = datetime(2024, 1, 1, tzinfo=UTC)
SECOND = timedelta(seconds=1)


class Task(NamedTuple):
    name: str
    sentences: tuple[str, ...]
    questions: list[str]
    golds: list[list[str]]


class Score(NamedTuple):
    """Counts of questions."""

    name: str
    questions: int
    right: int
    wrong: int
    bm25: int
    vectors: int
    unsupported: int
    """Questions that were asked again with one hop of their proof gone."""
    answered_anyway: int
    median_ms: float


def load(data: Path) -> list[Task]:
    """`data` is the folder of all benchmark data, or this set's own."""
    folder = data / "factconsolidation" if (data / "factconsolidation").is_dir() else data
    tasks = []
    for path in sorted(folder.glob("*.json")):
        for item in json.loads(path.read_text(encoding="utf-8")):
            _, hops, size, _ = item["metadata"]["qa_pair_ids"][0].split("_")
            name = f"{'single' if hops == 'sh' else 'multi'}-hop {size}"
            sentences = re.findall(r"^\d+\. (.+)$", item["context"], re.MULTILINE)
            tasks.append(Task(name, tuple(sentences), item["questions"], item["answers"]))
    if not tasks:
        raise SystemExit(f"there is no FactConsolidation file in {folder}")
    return sorted(tasks, key=lambda task: (task.name.startswith("multi"), len(task.sentences)))


def plain(text: str) -> str:
    words = re.sub(r"[^\w\s]", "", text.casefold()).split()
    return " ".join(word for word in words if word not in ("a", "an", "the"))


def is_right(answer: Answer | None, golds: list[str]) -> bool:
    return answer is not None and plain(answer.value) in map(plain, golds)


def remember(mem: Memory, sentences: Sequence[str]) -> None:
    mem.define("*", cardinality="one")
    report = mem.add_many(
        {"text": text, "at": START + number * SECOND} for number, text in enumerate(sentences)
    )
    if report.errors:
        raise SystemExit(f"{len(report.errors)} sentences were not stored: {report.errors[0]}")


def bm25_tops(task: Task) -> Iterator[int]:
    stemmer = Stemmer.Stemmer("english")

    def terms(text: str) -> list[str]:
        return stemmer.stemWords(re.findall(r"\w+", text.casefold()))

    documents = [Counter(terms(sentence)) for sentence in task.sentences]
    lengths = np.array([document.total() for document in documents])
    damping = 1.2 * (0.25 + 0.75 * lengths / lengths.mean())
    for question in task.questions:
        scores = np.zeros(len(documents))
        for term in terms(question):
            counts = np.array([document[term] for document in documents])
            having = np.count_nonzero(counts)
            rarity = math.log(1 + (len(documents) - having + 0.5) / (having + 0.5))
            scores += rarity * counts * 2.2 / (counts + damping)
        yield int(scores.argmax())


def vector_tops(task: Task, sentences: np.ndarray) -> list[int]:
    return (OnnxEmbedder().embed(task.questions) @ sentences.T).argmax(axis=1).tolist()


def hits(task: Task, tops: Sequence[int]) -> int:
    """A baseline is right if its top sentence so much as contains the answer."""
    return sum(
        any(f" {plain(gold)} " in f" {plain(task.sentences[top])} " for gold in golds)
        for top, golds in zip(tops, task.golds, strict=True)
    )


def without_a_hop(mem: Memory, answers: Sequence[Answer], start: datetime) -> list[Answer | None]:
    """Ask each question again in a second during which one fact of its proof does not hold."""
    again = []
    for number, answer in enumerate(answers):
        fact = answer.path[number % len(answer.path)]
        gap = start + 2 * number * SECOND
        mem.end_fact(fact.subject_id, fact.predicate, fact.object_id, t_invalid=gap)
        mem.add_fact(fact.subject_id, fact.predicate, fact.object_id, t_valid=gap + SECOND)
        again.append(mem.ask(answer.question, as_of=gap))
    return again


def score(mem: Memory, task: Task, vectors: np.ndarray, gaps_from: datetime) -> Score:
    answers, seconds = [], []
    for question in task.questions:
        began = time.perf_counter()
        answers.append(mem.ask(question))
        seconds.append(time.perf_counter() - began)
    right = [a for a, golds in zip(answers, task.golds, strict=True) if a and is_right(a, golds)]
    again = without_a_hop(mem, right, gaps_from)
    return Score(
        task.name,
        len(answers),
        right=len(right),
        wrong=sum(answer is not None for answer in answers) - len(right),
        bm25=hits(task, list(bm25_tops(task))),
        vectors=hits(task, vector_tops(task, vectors)),
        unsupported=len(again),
        answered_anyway=sum(answer is not None for answer in again),
        median_ms=statistics.median(seconds) * 1000,
    )


def measure(data: Path, store: str | None = None) -> list[Score]:
    """Without a store, in a temporary SQLite file. A given store keeps the run's namespaces."""
    tasks, scores = load(data), {}
    with tempfile.TemporaryDirectory() as folder:
        for sentences in dict.fromkeys(task.sentences for task in tasks):
            namespace = f"consolidation-{uuid.uuid4().hex[:12]}"
            with Memory(store or Path(folder, "memory.db"), namespace=namespace) as mem:
                remember(mem, sentences)
                vectors = OnnxEmbedder().embed(sentences)
                for number, task in enumerate(tasks):
                    if task.sentences == sentences:
                        gaps_from = START + timedelta(days=30 + number)
                        scores[number] = score(mem, task, vectors, gaps_from)
    return [scores[number] for number in sorted(scores)]


def table(scores: Sequence[Score]) -> str:
    lines = [
        "| FactConsolidation | `ask` right | wrong | None | BM25 | Vectors "
        "| Answered with a hop gone | Median |",
        "| --- " * 8 + "|",
    ]
    for s in scores:
        counts = (s.right, s.wrong, s.questions - s.right - s.wrong, s.bm25, s.vectors)
        shares = " | ".join(f"{count / s.questions:.0%}" for count in counts)
        anyway = f"{s.answered_anyway} of {s.unsupported}"
        lines.append(f"| {s.name} | {shares} | {anyway} | {s.median_ms:.0f} ms |")
    return "\n".join(lines)


def report(data: Path, store: str | None = None) -> None:
    """Run it all and print the table."""
    print(table(measure(Path(data), store)), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--data", type=Path, required=True, help="the folder of benchmark data")
    parser.add_argument("--store", help="a SQLite file or Neo4j address; default: a temporary file")
    arguments = parser.parse_args()
    report(arguments.data, arguments.store)


if __name__ == "__main__":
    main()
