"""Now, as-of and believed-at."""

import asyncio
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

import pytest
import pytz

from graphmem import InvalidInput, Memory, NotFound
from tests.helpers import objects, timeline, triples

MICROSECOND = timedelta(microseconds=1)


@pytest.fixture
def handover(mem):
    mem.define("contact", cardinality="one")
    first = mem.add_fact("Acme", "contact", "Marcus", t_valid="2025-01-05")
    second = mem.add_fact("Acme", "contact", "Dana", t_valid="2025-04-10")
    return first, second


def test_the_three_kinds_of_time_query(mem, handover):
    first, _ = handover
    assert objects(mem.facts(about="Acme")) == ["Dana"]
    assert objects(mem.facts(about="Acme", as_of="2025-03-01")) == ["Marcus"]
    (then,) = mem.facts(about="Acme", believed_at=first.commit)
    assert (then.object, then.t_invalid, then.t_expired) == ("Marcus", None, None)
    assert objects(mem.facts("Acme", as_of="2025-06-01", believed_at=first.commit)) == ["Marcus"]


def test_a_receipt_tells_what_opened_and_closed(handover):
    _, second = handover
    assert (objects(second.opened), objects(second.closed)) == (["Dana"], ["Marcus"])
    assert second.closed[0].t_invalid == second.opened[0].t_valid
    assert second.opened[0].t_created == second.recorded_at


def test_transaction_time_is_half_open_to_the_microsecond(mem, handover):
    first, second = handover
    assert mem.facts(believed_at=first.recorded_at - MICROSECOND) == []
    assert objects(mem.facts(believed_at=second.recorded_at - MICROSECOND)) == ["Marcus"]
    assert objects(mem.facts(believed_at=second.recorded_at)) == ["Dana"]
    assert mem.facts(believed_at=0) == []


def test_valid_time_is_half_open_to_the_microsecond(mem):
    start, end = datetime(2025, 1, 10, tzinfo=UTC), datetime(2025, 3, 1, tzinfo=UTC)
    mem.add_fact("Site", "permit", "P-1", t_valid=start, t_invalid=end)
    times = [start - MICROSECOND, start, end - MICROSECOND, end]
    assert [len(mem.facts("Site", as_of=time)) for time in times] == [0, 1, 1, 0]
    assert [len(mem.facts(about="P-1", as_of=time)) for time in times] == [0, 1, 1, 0]


@pytest.mark.parametrize(
    "time",
    ["0001-01-01", "0476-09-04T01:02:03.000004Z", "1969-12-31T23:59:59.999999Z", "9999-12-31"],
)
def test_far_times_are_kept_exactly(mem, time):
    mem.add_fact("Rome", "era", "late", t_valid=time)
    assert timeline(mem, "Rome") == [("late", time, None)]
    assert objects(mem.facts("Rome", as_of=time)) == ["late"]


def test_a_future_value_waits(mem):
    mem.define("price", cardinality="one")
    mem.add_fact("Plan", "price", 10)
    mem.add_fact("Plan", "price", 12, t_valid=datetime.now(UTC) + timedelta(days=30))
    assert objects(mem.facts("Plan", "price")) == ["10"]


def test_one_instant_in_any_zone(open_memory):
    mem = open_memory(timezone="America/Los_Angeles")
    times = ["2025-07-25T02:00Z", "2025-07-24T19:00-07:00", datetime(2025, 7, 24, 19)]
    for time in times:
        mem.add_fact("Launch", "state", "live", t_valid=time)
    (fact,) = mem.history("Launch")
    assert (fact.t_valid, len(fact.sources)) == (datetime(2025, 7, 25, 2, tzinfo=UTC), 3)
    assert mem.facts(as_of=date(2025, 7, 24)) == []


def test_an_end_in_the_past_with_no_start_closes_no_rival(mem):
    mem.add_fact("Pia", "lives_in", "Oslo")
    mem.add_fact("Pia", "lives_in", "Madrid", t_invalid="2019")
    assert objects(mem.history("Pia")) == ["Oslo"]


def test_a_repeat_adds_a_source_and_no_version(mem):
    first = mem.add_fact("Pia", "owns", "Skiff", id="a")
    again = mem.add_fact("pia", "Owns", "SKIFF", id="b")
    (fact,) = mem.facts()
    assert (fact.id, fact.sources, again.opened) == (first.opened[0].id, ["a", "b"], [])
    assert mem.facts(believed_at=first.commit)[0].sources == ["a"]


def test_filters_combine(mem):
    mem.add_fact("Ila", "knows", "Kai")
    mem.add_fact("Kai", "knows", "Noor")
    mem.add_fact("Kai", "age", 31)
    assert triples(mem.facts(object="Kai")) == [("Ila", "knows", "Kai")]
    assert objects(mem.facts(about="Kai", predicate="knows")) == ["Kai", "Noor"]
    assert objects(mem.facts("Kai", object=31)) == ["31"]
    assert objects(mem.facts("Kai", about="Noor")) == ["Noor"]
    assert len(mem.facts(predicate="knows")) == 2
    assert mem.facts("Nobody") == mem.facts(predicate="nothing") == mem.facts(about="Nobody") == []


def test_leaving_ends_every_affiliation_in_either_order(mem):
    mem.end_fact("Acme", None, "Kai", t_invalid="2024-06-01")
    for name in ("Ila", "Kai"):
        mem.add_fact(name, "works_at", "Acme", t_valid="2024-01-01")
        mem.add_fact(name, "admires", "Acme", t_valid="2024-01-01")
    mem.end_fact("Ila", None, "Acme", t_invalid="2024-06-01")
    assert {fact.predicate for fact in mem.facts(about="Acme")} == {"admires"}
    assert len(mem.facts(about="Acme", as_of="2024-05-01")) == 4
    assert mem.verify().problems == []


def test_shuffled_handovers_give_the_true_timeline(mem):
    mem.define("holder", cardinality="one")
    terms = [(f"person {n % 7}", date(2000, 1, 1) + timedelta(days=n)) for n in range(200)]
    for name, start in random.Random(1).sample(terms, len(terms)):
        mem.add_fact("Role", "holder", name, t_valid=start)
    ends = [str(start) for _, start in terms[1:]] + [None]
    assert timeline(mem, "Role") == [(n, str(s), e) for (n, s), e in zip(terms, ends, strict=True)]


def test_star_sets_only_predicates_not_yet_used(mem):
    mem.add_fact("Ila", "drinks", "tea")
    mem.define("*", cardinality="one")
    for predicate in ("drinks", "likes"):
        mem.add_fact("Ila", predicate, "tea")
        mem.add_fact("Ila", predicate, "mate")
    assert objects(mem.facts("Ila", "drinks")) == ["tea", "mate"]
    assert objects(mem.facts("Ila", "likes")) == ["mate"]


def test_redefining_derives_again_and_leaves_the_past(mem, open_memory):
    other = open_memory()
    mem.add_fact("Ila", "desk", "A", t_valid="2024-01-01")
    before = mem.add_fact("Ila", "desk", "B", t_valid="2024-02-01")
    assert objects(other.facts("Ila", "desk")) == ["A", "B"]
    mem.define("desk", cardinality="one")
    other.add_fact("Ila", "desk", "C", t_valid="2024-03-01")
    assert objects(other.facts("Ila", "desk")) == ["C"]
    assert objects(mem.facts("Ila", "desk", believed_at=before.commit)) == ["A", "B"]
    assert mem.verify().problems == []


def test_explain_gives_evidence_versions_and_the_closer(mem, handover):
    first, second = handover
    for fact in (first.opened[0], second.closed[0]):
        told = mem.explain(fact.id)
        assert [claim.episode_id for claim in told.evidence] == [first.episode_id]
        assert (told.closed_by.object, told.closed_by.episode_id) == ("Dana", second.episode_id)
        assert [version.id for version in told.versions] == [
            first.opened[0].id,
            second.closed[0].id,
        ]
    assert mem.explain(first.opened[0].id).fact.t_expired == second.recorded_at
    assert mem.explain(second.opened[0].id).closed_by is None


def test_nothing_crosses_a_namespace(mem, open_memory, handover):
    other = open_memory("-other")
    other.add_fact("Acme", "contact", "Zoe")
    other.add_fact("Acme", "contact", "Yan")
    assert objects(other.facts("Acme")) == ["Zoe", "Yan"]
    assert objects(mem.facts("Acme")) == ["Dana"]
    with pytest.raises(NotFound):
        other.retract(handover[0].opened[0].id)


def test_namespaces_can_share_a_connection(mem, handover):
    with Memory(mem, namespace=mem.namespace + "-tenant") as tenant:
        tenant.add_fact("Acme", "contact", "Zoe")
        assert objects(tenant.facts("Acme")) == ["Zoe"]
    assert objects(mem.facts("Acme")) == ["Dana"]


def test_an_unknown_commit_is_refused(mem, handover):
    with pytest.raises(NotFound, match="commits up to 2"):
        mem.facts(believed_at=2025)
    with pytest.raises(InvalidInput):
        mem.facts(believed_at=True)


def test_threads_and_event_loops_may_call(mem):
    async def in_loop():
        return mem.add_fact("Ila", "uses", "asyncio")

    with ThreadPoolExecutor() as pool:
        pool.submit(mem.add_fact, "Ila", "uses", "threads").result()
    asyncio.run(in_loop())
    assert objects(mem.facts("Ila")) == ["threads", "asyncio"]


def test_structured_writes_and_time_queries_load_no_model(tmp_path):
    program = (
        "import sys, graphmem\n"
        "mem = graphmem.Memory('m.db')\n"
        "mem.add_fact('a', 'b', 'c'); mem.facts(about='a')\n"
        "print(sorted({'spacy', 'onnxruntime', 'neo4j', 'openai', 'networkx'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path).strip() == b"[]"


def test_later_namesakes_do_not_change_a_past_answer_by_first_name(mem):
    mem.add_entity("Dana Zorn", kind="person")
    then = mem.add_fact("Dana Zorn", "plays", "oboe")
    assert mem.facts("Dana") == then.opened
    mem.add_many({"subject": f"Dana A{n}", "predicate": "p", "object": "o"} for n in range(30))
    assert mem.facts("Dana", believed_at=then.commit) == then.opened


def test_a_batch_lists_sources_as_single_writes_do(open_memory):
    single, batch = open_memory(), open_memory("-batch")
    fact = {"subject": "Pia", "predicate": "owns", "object": "Skiff"}
    records = [{**fact, "t_valid": year, "id": year} for year in ("2020", "2023", "2022")]
    for record in records:
        single.add_fact(**record)
    batch.add_many(records)
    assert batch.facts()[0].sources == single.facts()[0].sources == ["2020", "2023", "2022"]


def test_a_pytz_zone_reads_a_naive_time_at_the_offset_of_its_day(sqlite_place):
    with sqlite_place.open(timezone=pytz.timezone("America/New_York")) as mem:
        fact = mem.add_fact("a", "b", "c", t_valid="2025-01-01").opened[0]
    assert fact.t_valid == datetime(2025, 1, 1, 5, tzinfo=UTC)
