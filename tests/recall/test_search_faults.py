"""Faults of search that users of similar tools have reported."""

import asyncio
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from graphmem import EmbedderMismatch, InvalidInput
from tests.helpers import WordExtractor, objects
from tests.recall.support import WordEmbedder, fact, ids, ranking


def test_closed_facts_do_not_crowd_out_the_current_one(mem):
    mem.add_many({"text": f"Pia lives_in Street {n}", "at": f"{1960 + n}"} for n in range(51))
    found = mem.recall("Pia lives in which street?", limit=5)
    assert objects(found.facts) == ["Street 50"]
    assert [e.superseded for e in found.episodes] == [False, True, True, True, True]
    assert "Street 50" in found.episodes[0].text


def test_a_large_tenant_changes_nothing_for_a_small_one(open_memory):
    small, big = (open_memory(suffix, embedder=WordEmbedder()) for suffix in ("-small", "-big"))
    small.add_many(fact("Pia", "owns", f"boat {n}", t_valid="2020") for n in range(5))
    before = small.recall("boat 3", as_of="2021")
    big.add_many(fact(f"Owner {n}", "owns", "boat 3") for n in range(200))
    assert len(big.recall("boat 3").facts) == 10
    assert len(before.facts) == 5
    assert small.recall("boat 3", as_of="2021") == before


def test_a_fact_is_found_only_while_it_holds(mem):
    mem.add_fact("Depot", "has_permit", "P-7", t_valid="2025-01-10", t_invalid="2025-03-01")
    days = ("2025-01-09", "2025-01-10", "2025-02-01", "2025-03-01")
    assert [len(mem.recall("permit", as_of=day).facts) for day in days] == [0, 1, 1, 0]


def test_the_old_price_is_current_until_the_new_one_starts(mem):
    mem.define("list_price", cardinality="one")
    mem.add("Skiff list_price 10", at="2020")
    mem.add("Skiff list_price 12", at=datetime.now(UTC) + timedelta(days=30))
    found = mem.recall("price of Skiff")
    assert objects(found.facts) == ["10"]
    assert {e.text[-2:]: e.upcoming for e in found.episodes} == {"10": False, "12": True}


def test_ordinary_words_are_no_time_filter(local):
    local.add_fact("Pia", "owns", "the plan", t_valid="2020")
    for query in ("What did we do?", "May I see the plan?", "Will the march go on?", "Plan 2019"):
        found = local.recall(query)
        assert (found.period, objects(found.facts)) == (None, ["the plan"]), query


def test_a_query_is_never_syntax(mem):
    texts = ["We write C++ here", "We write C here", "the a/b test", "x marks it", "Zed is last"]
    mem.add_many({"text": text, "id": text} for text in texts)
    long = " ".join(f"w{n}" for n in range(2000)) + " Zed"
    for query, text in {
        "C++": texts[0],
        "a/b": texts[2],
        "x AND": texts[3],
        long: texts[4],
    }.items():
        top = mem.recall(query).episodes[0]
        assert (top.id, top.signals["keywords"] > 0) == (text, True)
    for query in ("(", '"', "'; DROP TABLE facts; --", "\0", "\ud800", "*", "in 9999", "{x}$y"):
        assert len(mem.recall(query).episodes) == len(texts)
    assert mem.recall("").episodes == mem.recall(" \n").facts == []


@pytest.mark.parametrize(("stored", "asked"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_keywords_do_not_assume_english(mem, stored, asked):
    texts = [
        "林雪住在杭州",
        "王明住在北京",
        unicodedata.normalize(stored, "Zoë sings"),
        "Иван поёт",
    ]
    mem.add_many({"text": text, "id": str(n)} for n, text in enumerate(texts))
    for query, id in {"杭州": "0", unicodedata.normalize(asked, "Zoë"): "2", "иван": "3"}.items():
        top = mem.recall(query).episodes[0]
        assert (top.id, top.signals["keywords"] > 0) == (id, True)


def test_another_embedder_of_the_same_width_is_refused_by_name(mem, open_memory):
    mem.add("Pia lives_in Oslo")
    with pytest.raises(EmbedderMismatch, match=r"by words, not by other\b.*graphmem reembed"):
        open_memory(embedder=WordEmbedder("other"))
    default = open_memory()
    assert objects(default.facts("Pia")) == ["Oslo"]
    for use in (lambda: default.recall("Pia"), lambda: default.add("Hi"), default.embed_pending):
        with pytest.raises(EmbedderMismatch, match="by words, not by onnx"):
            use()
    assert len(mem.recall("Hi").episodes) == 1


def test_threads_and_an_event_loop_recall_while_others_write(open_memory):
    tenants = {name: open_memory(name, embedder=WordEmbedder()) for name in ("red", "blue")}

    def work(number):
        name = ("red", "blue")[number % 2]
        tenants[name].add_fact(name, "owns", f"item {number}")
        found = tenants[name].recall(f"item {number}").facts
        assert f"item {number}" in objects(found)
        return {f.subject for f in found} == {name}

    async def in_a_loop():
        return work(12)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(12)))
    assert asyncio.run(in_a_loop())


def test_both_stores_rank_alike(sqlite_place, neo4j_place):
    rankings = []
    for place in (sqlite_place, neo4j_place):
        with place.open(embedder=WordEmbedder(), extractor=WordExtractor()) as memory:
            memory.add_many(
                {"text": f"P{n % 5} lives_in Town {n % 7}", "at": f"{2000 + n}", "speaker": "Al"}
                for n in range(20)
            )
            rankings.append([ranking(memory.recall("P3 town", as_of=t)) for t in ("2010", "2030")])
    assert rankings[0] == rankings[1]
    assert all(facts and episodes for facts, episodes in rankings[0])


@pytest.mark.parametrize(
    "bad",
    [{"query": None}, {"limit": 0}, {"as_of": "soon"}, {"metadata": "x"}, {"reranker": True}],
)
def test_bad_arguments_are_named(local, bad):
    with pytest.raises(InvalidInput, match=next(iter(bad))):
        local.recall(**{"query": "x", **bad})


def test_an_empty_namespace_recalls_nothing_and_loads_no_model(open_memory):
    found = open_memory(embedder=WordEmbedder(fail_after=0)).recall("anything in 2020")
    assert (ids(found.facts), ids(found.episodes), found.commit, found.context()) == ([], [], 0, "")
