"""How strongly each word of a question speaks of a relation, whatever its part in the sentence."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from graphmem.answer.english import among
from graphmem.answer.matching import Matcher, term_weights
from graphmem.answer.meaning import likeness, ramp
from graphmem.answer.question import Question, Word
from graphmem.answer.relations import Relation, Vocabulary, Wording

_REACH = 3
"""How many tokens apart two words of one wording may lie."""
_GUESSED = 0.8
"""The most that an embedding alone can show."""
_OUTDONE = 1.5
"""How fast a guess fades as another relation comes closer."""


class Affinity(NamedTuple):
    named: float
    """By form or synonym, from 0 to 1."""
    alone: float
    """The word's cosine with the nearest wording."""
    paired: float
    """The same, where it may be read with a word beside it."""


class Affinities:
    """Scores the words of one question."""

    def __init__(self, question: Question, matcher: Matcher, vocabulary: Vocabulary) -> None:
        self.words = [word for word in question.words if word.text != "where"]
        self._matcher = matcher
        self._vocabulary = vocabulary
        self._texts = _texts(question, self.words)
        self._known: dict[str, dict[Word, Affinity]] = {}
        self._every_text = [text for texts in self._texts.values() for text in texts]
        matcher.learn(self._every_text)

    def named(self, word: Word, relation: Relation) -> float:
        return self._of(relation)[word].named

    def names_any(self, word: Word) -> float:
        """How clearly it names some known relation."""
        return self._best[word].named

    def meant(self, word: Word, relation: Relation) -> float:
        """By name or by embedding, from 0 to 1."""
        named, alone, paired = self._of(relation)[word]
        outdone = ramp(_OUTDONE * (self._best[word].paired - paired), 0, 1)
        return max(named, _GUESSED * ramp((alone + paired) / 2, 0.25, 0.85) * (1 - outdone))

    @cached_property
    def _best(self) -> dict[Word, Affinity]:
        rivals = self._vocabulary.rivals
        self._matcher.learn(wording.text for rival in rivals for wording in rival.wordings)
        tables = [self._of(rival) for rival in rivals]
        return {word: _most([table[word] for table in tables]) for word in self.words}

    def _of(self, relation: Relation) -> dict[Word, Affinity]:
        if relation.name not in self._known:
            said = [wording.text for wording in relation.wordings]
            self._matcher.learn(said)
            close = self._matcher.nearest(self._every_text, said)
            self._known[relation.name] = {
                word: Affinity(
                    max((self._naming(word, each) for each in relation.wordings), default=0.0),
                    close[word.text],
                    max(close[text] for text in texts),
                )
                for word, texts in self._texts.items()
            }
        return self._known[relation.name]

    def _naming(self, word: Word, wording: Wording) -> float:
        """A "head" names "head of sales" in full only if "sales" is close by."""
        if not (own := max(likeness(word.text, term) or 0.0 for term in wording.terms)):
            return 0.0
        near = [other.text for other in self.words if abs(other.at - word.at) <= _REACH]
        said = (max(likeness(text, term) or 0.0 for text in near) for term in wording.terms)
        weights = term_weights(wording)
        return min(own, sum(w * s for w, s in zip(weights, said, strict=True)) / sum(weights))


def _most(affinities: list[Affinity]) -> Affinity:
    return Affinity(*map(max, zip(*affinities or [Affinity(0.0, 0.0, 0.0)], strict=True)))


def _texts(question: Question, words: list[Word]) -> dict[Word, list[str]]:
    """Each word alone, then with each neighbour in its clause."""
    texts = {word: [word.text] for word in words}
    for one, other in pairwise(words):
        tokens = question.tokens[one.at : other.at + 1]
        apart = one.at < question.centre < other.at or other.at - one.at > _REACH
        if not (apart or any(token == "that" or among(token, "asking") for token in tokens)):
            texts[one].append(" ".join(tokens))
            texts[other].append(" ".join(tokens))
    return texts
