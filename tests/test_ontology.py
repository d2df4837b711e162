import pytest

from graphmem.errors import InvalidInput
from graphmem.ontology import Ontology, Predicate


def meanings(ontology, wording):
    return [(reading.predicate.name, reading.inverse) for reading in ontology.lookup(wording)]


def test_wordings_lead_to_a_predicate_and_its_direction():
    builtin = Ontology.builtin()
    assert meanings(builtin, "is employed by") == [("works_at", False)]
    assert meanings(builtin, "is the boss of") == [("reports_to", True)]
    assert meanings(builtin, "juggles") == []
    assert builtin.predicate("Works At").cardinality == "one"


def test_every_built_in_phrase_shows_both_ends():
    for predicate in Ontology.builtin():
        assert {"<", ">"} <= set(predicate.phrase.format(subject="<", object=">")), predicate.name


def test_an_extension_wins_names_and_wordings_and_leaves_the_original_alone():
    mine = [Predicate(name="lives_in"), Predicate(name="contracts_for", wordings=("works for",))]
    extended = Ontology.builtin().extend(mine)
    assert extended.predicate("lives_in").cardinality == "many"
    assert meanings(extended, "works for") == [("contracts_for", False)]
    assert Ontology.builtin().predicate("lives_in").cardinality == "one"


def test_a_file_extends_or_replaces(tmp_path):
    path = tmp_path / "harbour.yaml"
    path.write_text("predicates:\n  berth: {cardinality: one}\nkinds:\n  vessel: [ferry]\n")
    assert [predicate.name for predicate in Ontology.from_file(path)] == ["berth"]
    extended = Ontology.builtin().extend(path)
    assert extended.predicate("berth") and extended.predicate("works_at")
    assert (extended.kind_of("Ferry"), extended.kind_of("city")) == ("vessel", "place")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("predicates: {berth: {cardinality: two}}", "predicates.berth.cardinality"),
        ("predicate: {}", "wrong at predicate"),
        ("[1, 2]", "its top level"),
        ("a: [", "not YAML"),
        (None, "cannot read"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_of_the_fault(tmp_path, content, complaint):
    path = tmp_path / "bad.yaml"
    if content:
        path.write_text(content)
    with pytest.raises(InvalidInput, match=complaint):
        Ontology.from_file(path)
