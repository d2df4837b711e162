"""A question as phrases, and how many unnamed things it speaks of."""

from itertools import groupby
from typing import NamedTuple

from graphmem.answer.english import among, is_light, is_vague, kind_named
from graphmem.answer.meaning import likeness
from graphmem.answer.question import Question, Word


class Phrase(NamedTuple):
    """One verb, or a run of nouns and adjectives."""

    words: tuple[Word, ...]
    text: str
    context: str
    """With the noun whose clause it opens: "band that recorded"."""
    offset: int
    """Tokens from the name. Negative before it."""
    thing: bool
    """It brings in something that a hop must reach: "the firm", "'s boss"."""

    @property
    def first(self) -> Word:
        return self.words[0]

    @property
    def opens_clause(self) -> bool:
        return self.context != self.text

    @property
    def vague(self) -> bool:
        return all(is_vague(word.text) for word in self.words)

    @property
    def light(self) -> bool:
        return all(is_light(word.text) for word in self.words)

    @property
    def is_role(self) -> bool:
        """As "the founder of" is, and "the name of" is not."""
        return self.first.relational and not self.vague

    @property
    def is_specific(self) -> bool:
        """It holds a name or a number, which is a condition on the answer."""
        return any((w.proper and not kind_named(w.text)) or w.text[0].isdigit() for w in self.words)

    def encloses(self, other: "Phrase") -> bool:
        """Whether it must be read after the other. A possessive binds closest to the name."""
        if self.offset * other.offset > 0:
            return abs(self.offset) > abs(other.offset)
        return other.offset > 0 and other.first.relational


def read_phrases(question: Question, compounds: set[tuple[str, ...]]) -> list[Phrase]:
    """In the question's order, without "where"."""
    tokens = question.tokens
    phrases: list[Phrase] = []
    for at, group in groupby(question.words, lambda word: word.phrase):
        words = tuple(group)
        if words[0].text != "where":
            text = " ".join(tokens[at : words[-1].at + 1])
            context = _clause(tokens, at) if words[0].verb else text
            thing = _is_thing(question, words)
            phrase = Phrase(words, text, context, at - question.centre, thing)
            if phrases and _are_one(phrases[-1], phrase, compounds):
                outer = phrases.pop()
                text = " ".join(tokens[outer.first.at : words[-1].at + 1])
                phrase = outer._replace(words=outer.words + words, text=text, context=text)
            phrases.append(phrase)
    return phrases


def _are_one(one: Phrase, other: Phrase, compounds: set[tuple[str, ...]]) -> bool:
    """As "leads" and "the sales" are, where a predicate is called `head_of_sales`."""
    if one.offset * other.offset < 0 or one.vague or other.vague:
        return False
    last, first = one.words[-1].text, other.first.text
    pairs = (pair for terms in compounds for pair in (terms, terms[::-1]))
    return any(likeness(last, a) and likeness(first, b) for a, b in pairs)


def _clause(tokens: list[str], verb: int) -> str:
    start = verb - 1
    while start > 0 and (among(tokens[start], "hedges") or among(tokens[start], "be")):
        start -= 1
    opened = start > 0 and tokens[start] in ("who", "that", "which")
    return " ".join(tokens[start - 1 if opened else verb : verb + 1])


def _is_thing(question: Question, words: tuple[Word, ...]) -> bool:
    """The answer is not counted, nor a second description: "the man who is the founder"."""
    first, tokens = words[0], question.tokens
    if first.verb or first.asked or first.describes or all(is_light(w.text) for w in words):
        return False
    if first.at > question.centre and first.relational:
        return True
    before = [token for token in tokens[: first.at] if not among(token, "silent")]
    if before[-1:] != ["the"]:
        return False
    while len(before) > 1 and (before[-1] in ("the", "of") or is_light(before[-1])):
        before.pop()
    if not among(before[-1], "be"):
        return before[-1] != "as" and len(before) > 1
    # In "Where was the founder born?" the first verb equates nothing.
    opens = not any(among(token, "be") or among(token, "do") for token in before[:-1])
    return opens and (question.asking in ("where", "when") or among(tokens[0], "prepositions"))
