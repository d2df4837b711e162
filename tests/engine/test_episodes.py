"""Text episodes through a user's own extractor: failure, retry, re-extraction and chunks."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from graphmem import ExtractionFailed
from graphmem.extract.protocol import Extraction, Proposal
from tests.helpers import WordExtractor, objects


def test_a_failed_episode_is_kept_and_completed_once(open_memory):
    failing = open_memory(extractor=WordExtractor(fail_on="two"))
    texts = [f"Ila has_tag {word}" for word in ("one", "two", "three")]
    report = failing.add_many({"text": text} for text in texts)
    assert (report.added, len(report.errors)) == (2, 1)
    (kept,) = failing.unfinished()
    assert (kept.text, kept.status) == (texts[1], "failed")
    assert "fell over" in kept.error
    healthy = [open_memory(extractor=WordExtractor()) for _ in range(3)]
    with ThreadPoolExecutor() as pool:
        assert sum(report.completed for report in pool.map(lambda m: m.retry(), healthy)) == 1
    assert objects(failing.facts()) == ["one", "two", "three"]
    assert (failing.unfinished(), failing.verify().claims) == ([], 3)


def test_adding_a_failed_id_again_retries_it(open_memory):
    with pytest.raises(ExtractionFailed) as failure:
        open_memory(extractor=WordExtractor(fail_on="x")).add("Ila has_tag x", id="e1")
    assert failure.value.episode_id == "e1"
    receipt = open_memory(extractor=WordExtractor()).add("Ila has_tag x", id="e1")
    assert objects(receipt.opened) == ["x"]


def test_an_episode_is_durable_before_a_model_sees_it(open_memory):
    class Interrupted(WordExtractor):
        def extract(self, passages, ontology):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        open_memory(extractor=Interrupted()).add("Ila has_tag x", id="e1")
    assert open_memory().episode("e1").status == "pending"


def test_a_repeated_id_calls_no_model(open_memory):
    extractor = WordExtractor()
    mem = open_memory(extractor=extractor)
    receipts = [mem.add("Ila has_tag x", id="e1") for _ in range(2)]
    assert (len(extractor.passages), receipts[0].commit) == (1, receipts[1].commit)


def test_extracting_again_withdraws_the_old_claims_in_a_new_commit(open_memory):
    class Revised(WordExtractor):
        def _read(self, text):
            return super()._read(text.replace("tea", "pop"))

    before = open_memory(extractor=WordExtractor()).add("Ila has_tag tea; Ila has_tag mate")
    mem = open_memory(extractor=Revised("revised"))
    assert mem.reextract().completed == 1
    assert sorted(objects(mem.facts())) == ["mate", "pop"]
    assert mem.explain(mem.facts(object="mate")[0].id).evidence[0].extractor == "revised"
    assert sorted(objects(mem.facts(believed_at=before.commit))) == ["mate", "tea"]
    assert open_memory(extractor=WordExtractor(fail_on="tea")).reextract().errors
    assert len(mem.facts()) == 2


def test_a_long_document_is_read_in_chunks_and_quoted_exactly(open_memory):
    extractor = WordExtractor()
    mem = open_memory(extractor=extractor)
    text = "".join(f"Item {n} has_tag t{n};\n" for n in range(400))
    mem.add(text)
    assert len(extractor.passages) > 2
    assert "".join(passage.text for passage in extractor.passages) == text
    assert mem.explain(mem.facts("Item 399")[0].id).evidence[0].quote == "Item 399 has_tag t399"


def test_an_extractor_gets_the_threads_last_turns_and_the_episodes_zone(open_memory):
    single, batched = WordExtractor(), WordExtractor()
    records = [
        {"text": f"turn {n}", "thread": "ab"[n % 2], "at": f"2025-01-01T10:{n:02}+02:00"}
        for n in range(12)
    ]
    mem = open_memory(extractor=single)
    for record in records:
        mem.add(**record)
    open_memory("-batch", extractor=batched).add_many(records)
    assert single.passages == batched.passages
    last = single.passages[-1]
    assert [turn.text for turn in last.context] == ["turn 3", "turn 5", "turn 7", "turn 9"]
    assert last.at.utcoffset() == timedelta(hours=2)


def test_a_claim_without_a_span_is_rejected_and_logged(open_memory):
    class Inventing(WordExtractor):
        def _read(self, text):
            made_up = Proposal(subject="Jon Roe", predicate="age", object="31", span=(0, 99))
            return Extraction(proposals=[made_up], input_tokens=7)

    mem = open_memory(extractor=Inventing())
    receipt = mem.add("Thanks!")
    assert (mem.facts(), receipt.input_tokens) == ([], 7)
    assert "quotes no span" in mem.episode(receipt.episode_id).rejected[0]
