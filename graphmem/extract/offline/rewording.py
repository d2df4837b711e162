"""Constructions that the parser gets wrong, put as ones that it gets right."""

from graphmem.extract.offline.english import is_function_word, table, words
from graphmem.extract.offline.tokens import Token


def reworded(tokens: list[Token]) -> list[Token]:
    """For tokens whose names are joined."""
    for index in reversed(range(len(tokens) - 1)):
        _join_idiom(tokens, index)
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


def _front_whose(tokens: list[Token], index: int) -> None:
    """ "The capital of which" as "whose capital"."""
    if [t.lower for t in tokens[index : index + 2]] not in (["of", "which"], ["of", "whom"]):
        return
    first = index
    while first and not is_function_word(tokens[first - 1].lower) and tokens[first - 1].text != ",":
        first -= 1
    if 0 < first < index and tokens[first - 1].lower == "the":
        tokens[first - 1 : index + 2] = [*_plain("whose", tokens[first - 1]), *tokens[first:index]]
