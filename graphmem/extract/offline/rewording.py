"""Constructions that the parser gets wrong, put as ones that it gets right."""

from graphmem.extract.offline.english import is_function_word, table, words
from graphmem.extract.offline.tokens import Token


def reworded(tokens: list[Token]) -> list[Token]:
    """For tokens whose names are joined."""
    for index in reversed(range(len(tokens) - 1)):
        _join_idiom(tokens, index)
        _join_place(tokens, index)
        _join_binomial(tokens, index)
        if tokens[index].lower == "'s" and tokens[index + 1].text in (
            "my",
            "our",
            "the",
            "a",
            "an",
        ):
            tokens[index : index + 1] = _plain("is", tokens[index])  # "Ned's my boss"
        _front_whose(tokens, index)
        if index and tokens[index].text == ":" and tokens[index - 1].lower in words("person_nouns"):
            tokens[index : index + 1] = _plain(",", tokens[index])  # "has a new lead: Wen"
    return tokens


def _plain(phrase: str, place: Token) -> list[Token]:
    return [Token(word, place.start, place.end, word) for word in phrase.split()]


def _join_idiom(tokens: list[Token], index: int) -> None:
    """ "Let Emil go" as "dismissed Emil"."""
    if index + 2 >= len(tokens):
        return
    verb, middle, end = tokens[index : index + 3]
    plain = table("split_idioms").get(f"{verb.lower} {end.lower}")
    final = [t.lower for t in tokens[index + 3 : index + 4]] in ([], [","], ["and"])
    if (
        plain
        and index
        and final
        and (middle.form == "name" or middle.lower in ("me", "him", "her"))
    ):
        tokens[index : index + 3] = [*_plain(plain, verb), middle]


def _join_place(tokens: list[Token], index: int) -> None:
    """ "Took Marta's place" as "replaced Marta"."""
    said = [token.lower for token in tokens[index : index + 4]]
    forms = {"took": "replaced", "taken": "replaced", "takes": "replaces", "take": "replace"}
    if said[0] in forms and said[2:] == ["'s", "place"]:
        tokens[index : index + 4] = [*_plain(forms[said[0]], tokens[index]), tokens[index + 1]]


def _join_binomial(tokens: list[Token], index: int) -> None:
    parts = tokens[index : index + 3]
    said = " ".join(token.text for token in parts)
    if said in words("binomials"):
        tokens[index : index + 3] = [Token(said, parts[0].start, parts[-1].end, said, "name")]


def _front_whose(tokens: list[Token], index: int) -> None:
    """ "The capital of which" as "whose capital"."""
    if [t.lower for t in tokens[index : index + 2]] not in (["of", "which"], ["of", "whom"]):
        return
    first = index
    while first and not is_function_word(tokens[first - 1].lower) and tokens[first - 1].text != ",":
        first -= 1
    if 0 < first < index and tokens[first - 1].lower in ("the", "a", "an"):
        tokens[first - 1 : index + 2] = [*_plain("whose", tokens[first - 1]), *tokens[first:index]]
