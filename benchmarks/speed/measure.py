"""Timing, and the table of results."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from benchmarks.speed import workload
from graphmem import Memory


class Target(NamedTuple):
    """Where a store is. Each measurement takes a namespace of its own."""

    label: str
    address: str
    auth: tuple[str, str] | None

    def open(self, namespace: str, **options: Any) -> Memory:
        memory = Memory(self.address, namespace=namespace, auth=self.auth, **options)
        for predicate, cardinality, *_ in workload.PREDICATES:
            memory.define(predicate, cardinality=cardinality)
        return memory


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def latencies(calls: Sequence[Callable[[Any], object]], inputs: Iterable[Any]) -> list[list[float]]:
    """Milliseconds for each call. They take turns, so that noise falls on all of them alike."""
    taken: list[list[float]] = [[] for _ in calls]
    for turn, given in enumerate(inputs):
        for at in range(len(calls)):
            which = (at + turn) % len(calls)
            start = time.perf_counter()
            calls[which](given)
            taken[which].append((time.perf_counter() - start) * 1000)
    return taken


def median(values: Sequence[float]) -> float:
    return float(np.median(values))


def p95(values: Sequence[float]) -> float:
    return float(np.percentile(values, 95))


def _figure(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def header() -> None:
    print("| Measure | Store | graphmem | Beside | Ratio | Target |\n" + "| --- " * 6 + "|")


def compare(
    what: str,
    target: Target,
    ours: float,
    other: float,
    unit: str,
    beside: str,
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    inverse: bool = False,
) -> None:
    """The ratio is ours to the other's or, with `inverse`, how many times faster ours is."""
    ratio = other / ours if inverse else ours / other
    goal = ""
    if at_least is not None:
        goal = f"≥ {at_least:.3g}: {'met' if ratio >= at_least else '**missed**'}"
    elif at_most is not None:
        goal = f"≤ {at_most:.3g}: {'met' if ratio <= at_most else '**missed**'}"
    cells = (_figure(ours, unit), f"{beside}: {_figure(other, unit)}", _figure(ratio, "").strip())
    print(f"| {what} | {target.label} | {' | '.join(cells)} | {goal} |", flush=True)


def report(what: str, target: Target, value: float, unit: str, goal: str = "") -> None:
    print(f"| {what} | {target.label} | {_figure(value, unit)} | | | {goal} |", flush=True)
