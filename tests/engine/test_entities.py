import pytest

from graphmem import Conflict, NotFound
from tests.helpers import WordExtractor, objects, triples


def subjects(open_memory, names, kind=None):
    mem = open_memory(extractor=WordExtractor(kind=kind))
    mem.add_many({"text": f"{name} has_tag t{n}"} for n, name in enumerate(names))
    return [fact.subject for fact in sorted(mem.facts(), key=lambda fact: fact.object)]


@pytest.mark.parametrize(
    ("names", "kind"),
    [
        (["QZT", "qzt", "Q.Z.T.", "the QZT"], None),
        (["Tolva Inc.", "Tolva", "Tolva, Incorporated"], None),
        (["Wick & Co.", "Wick and Co", "Wick"], None),
        (["Novatek S.A.", "Novatek"], None),
        (["Zoë Park", "Zoe\u0308 Park", "Dr. Zoe Park", "Zoë"], "person"),
        (["Meridian Logistics", "Meridian Logistcs"], "organization"),
    ],
)
def test_spellings_of_one_name_are_one_entity(open_memory, names, kind):
    assert subjects(open_memory, names, kind) == [names[0]] * len(names)


@pytest.mark.parametrize(
    ("names", "kind"),
    [
        (["Lab 204", "Lab 205", "WO-2031-017", "WO-2031-018", "C", "C++", "C#"], "thing"),
        (["Tolva Inc.", "Tolva GmbH"], "organization"),
        (["Christian Meyer", "Christina Meyer", "Lena Berg", "Lena Falk", "Lena"], "person"),
    ],
)
def test_near_names_stay_apart(open_memory, names, kind):
    assert subjects(open_memory, names, kind) == names


def test_a_structured_name_must_match_exactly_but_a_read_may_be_loose(mem):
    mem.add_fact("Tolva Inc.", "tag", "a")
    assert objects(mem.facts("tolva")) == ["a"]
    mem.add_fact("Tolva", "tag", "b")
    assert objects(mem.facts("tolva")) == ["b"]


def test_an_alias_counts_from_its_commit_on(mem, open_memory):
    other = open_memory()
    before = mem.add_fact("International Widgets", "based_in", "Austin")
    assert other.facts("IW") == []
    mem.alias("International Widgets", "IW")
    other.add_fact("IW", "based_in", "Denver")
    assert triples(mem.facts("IW")) == [("International Widgets", "based_in", "Denver")]
    assert mem.facts("IW", believed_at=before.commit) == []
    with pytest.raises(Conflict, match="merge"):
        mem.alias("IW", "Denver")


def test_a_merge_joins_timelines_and_a_split_undoes_it(mem):
    mem.add_fact("Bob", "lives_in", "Oslo", t_valid="2020")
    mem.add_fact("Ila", "knows", "Bob")
    before = mem.add_fact("Robert", "lives_in", "Graz", t_valid="2022")
    apart, of_bob = mem.facts(), mem.facts(about="Bob")
    receipt = mem.merge_entities("Bob", into="Robert")
    assert triples(mem.facts(about="Bob")) == [
        ("Ila", "knows", "Robert"),
        ("Robert", "lives_in", "Graz"),
    ]
    assert objects(mem.facts("Bob", as_of="2021")) == ["Oslo"]
    assert mem.facts(about="Bob", believed_at=before.commit) == of_bob
    mem.split_entity("Robert", name="Bob")
    assert triples(mem.facts()) == triples(apart)
    assert objects(mem.facts("Bob", believed_at=receipt.commit)) == ["Graz"]
    assert mem.verify().problems == []


def test_a_merge_into_a_new_name_renames(mem):
    mem.add_fact("Tolva", "based_in", "Austin")
    mem.merge_entities("Tolva", into="Tolva Group")
    assert triples(mem.facts("Tolva")) == [("Tolva Group", "based_in", "Austin")]


def test_namesakes_are_told_apart_by_id(mem):
    elder = mem.add_fact("John Adams", "born_in", "Braintree").opened[0].subject_id
    mem.add_fact("John Adams", "plays", "chess", id="younger")
    younger = mem.split_entity("John Adams", name="John Adams", episodes=["younger"]).id
    with pytest.raises(Conflict, match=younger):
        mem.add_fact("John Adams", "plays", "flute")
    mem.add_fact(younger, "born_in", "Quincy")
    assert objects(mem.facts(elder)) == ["Braintree"]
    assert objects(mem.facts(younger)) == ["chess", "Quincy"]
    assert len(mem.facts("John Adams")) == 3
    assert mem.add_entity("John Adams").id in {entity.id for entity in mem.entities("John Adams")}


def test_an_unknown_id_or_entity_is_refused(mem):
    with pytest.raises(NotFound):
        mem.add_fact("e_" + "0" * 20, "knows", "Ila")
    with pytest.raises(NotFound):
        mem.merge_entities("Nobody", into="Ila")
    assert mem.entities("Ila") == []


def test_a_value_becomes_an_entity_when_it_gets_facts_of_its_own(mem):
    mem.add_fact("Ila", "read", "1984")
    assert mem.entities("1984")[0].kind == "value"
    mem.add_fact("1984", "written_by", "Orwell")
    assert mem.entities("1984")[0].kind is None
    assert len(mem.facts(about="1984")) == 2


def test_a_name_as_long_as_the_limit_is_kept_whole(mem):
    for name in ("x" * 10_000, "🙂" * 1500, "🙂" * 10_000):
        mem.add_fact("Ila", "wrote", name)
        mem.add_fact(name, "read_by", "Noor")
        assert triples(mem.facts(about=name)) == sorted(
            [("Ila", "wrote", name), (name, "read_by", "Noor")]
        )


def test_a_batch_resolves_names_as_single_writes_do(open_memory):
    names = ["Meridian Logistics", "Meriidan Logistics", "Tolva Inc.", "Tolva"]
    texts = [f"{name} has_tag t{n}" for n, name in enumerate(names)]
    fact = {"subject": "TOLVA", "predicate": "based_in", "object": "Austin"}
    extractor = WordExtractor(kind="organization")
    single, batch = (open_memory(suffix, extractor=extractor) for suffix in ("", "-batch"))
    for text in texts:
        single.add(text)
    single.add_fact(**fact)
    batch.add_many([*({"text": text} for text in texts), fact])
    assert triples(batch.facts()) == triples(single.facts())
