"""A question as words to the left and right of the entity that it names.

English nests: in "Where does the manager of Ila's employer live?" each hop's words lie around
those of the hop before. So a word's side and its neighbours say enough, and no parser is loaded.
"""

from collections.abc import Sequence
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from graphmem.answer.english import among, english, inflects, is_past, kind_named, phrasal
from graphmem.answer.mentions import tokenize

_NAME = "\0"
_OWNS = "'s"
_LISTING = (",", "or", "/")
_QUOTES = frozenset("\"“”‘’'`")


class Role(Enum):
    """What something is to a word."""

    DOER = "Ila manages; managed by Ila"
    DONE = "manages Ila; Ila is managed"
    OBLIQUE = "works at Corvo"
    OWNER = "Ila's manager; the manager of Ila"
    HOLDER = "Ila is the manager"
    UNCLEAR = "the manager Ila; the manager Ila hired"


class Word(NamedTuple):
    text: str
    at: int
    """Its place among the question's tokens."""
    verb: bool
    role: Role
    """Of what is already known, which lies on the name's side of the word."""
    phrase: int
    """Shared by the words of one noun phrase."""
    relational: bool
    """Its phrase is "the ... of" or "'s ...", and so is a hop."""
    describes: bool
    """It only describes the name: "the novel Emma"."""
    alternatives: tuple[int, ...]
    """Its own place, and those of the words that "or" joins to it."""
    asked: bool
    """It says what sort of answer is wanted: "which city"."""
    proper: bool


class Question(NamedTuple):
    tokens: list[str]
    left: list[Word]
    right: list[Word]
    """Both from the name outwards."""
    asking: str | None
    """who, where, when and so on."""

    @property
    def words(self) -> list[Word]:
        return [*reversed(self.left), *self.right]

    @property
    def centre(self) -> int:
        """The name's place among the tokens."""
        return self.tokens.index(_NAME)

    @property
    def asks_past_its_subject(self) -> bool:
        """As "What does Ila's manager play?" does: the manager cannot be the answer."""
        before = self.tokens[: self.centre]
        first = next((t for t in before if among(t, "do") or among(t, "be")), "")
        return first in ("do", "does", "did")


def read_question(
    text: str, name: tuple[int, int], dates: Sequence[tuple[int, int]]
) -> Question | None:
    """None if no path could answer it: it denies, compares, or wants a yes or a no."""
    tokens, proper = _tokens(text, name, dates)
    if any(among(token, "refused") or token.endswith("n't") for token in tokens):
        return None
    if _is_unreal(tokens):
        return None
    asking = next((at for at, token in enumerate(tokens) if among(token, "asking")), None)
    if (among(tokens[0], "be") or among(tokens[0], "do")) and tokens[1:2] != ["you"]:
        return None
    if asking is not None and tokens[asking] in ("who", "where", "when"):
        # After a noun it only opens a clause: "the town where Ila lives".
        asking = None if asking and _is_content(tokens[asking - 1]) else asking
    words = _Grammar(tokens, proper, asking).words()
    centre = tokens.index(_NAME)
    return Question(
        tokens,
        [word for word in reversed(words) if word.at < centre],
        [word for word in words if word.at > centre],
        None if asking is None else tokens[asking],
    )


def _tokens(
    text: str, name: tuple[int, int], dates: Sequence[tuple[int, int]]
) -> tuple[list[str], set[int]]:
    tokens: list[str] = []
    proper = set()
    for token in tokenize(text):
        word = token.text.casefold().replace("’", "'")
        if name[0] <= token.start < name[1]:
            if _NAME not in tokens:
                tokens.append(_NAME)
        elif any(start <= token.start < end for start, end in dates):
            continue
        elif word == _OWNS and tokens and among(tokens[-1], "asking"):
            tokens.append("is")
        elif word == "'" and text[token.start - 1] == "s" and text.count(token.text) == 1:
            tokens.append(_OWNS)
        elif word == "found" and tokens and among(tokens[-1], "be"):
            tokens.append("located")
        elif tokens[-1:] == ["best"] and is_past(word):
            tokens[-1] = word  # "Best known" compares nothing that a path could.
        elif word not in _QUOTES and word not in "-.?!":
            if tokens and token.text.istitle():
                proper.add(len(tokens))
            tokens.append(word)
    return tokens, proper


def _is_unreal(tokens: list[str]) -> bool:
    """As "hopes to live" and "used to live" are, but not "is used to write"."""
    verbs = [word for word, after in pairwise(tokens) if after == "to"]
    passive = any(among(token, "be") for token in tokens)
    habit = ("used" in verbs and not passive) or ("use" in verbs and "did" in tokens)
    return habit or any(inflects(verb, "unreal") for verb in verbs)


def _is_content(token: str) -> bool:
    return token[:1].isalnum() and token not in english().function_words


class _Grammar:
    def __init__(self, tokens: list[str], proper: set[int], asking: int | None) -> None:
        self._tokens = tokens
        self._proper = proper
        self._asking = asking
        self._centre = tokens.index(_NAME)
        self._content = [
            at for at, token in enumerate(tokens) if _is_content(token) and not self._is_filler(at)
        ]
        self._verbs: set[int] = set()
        for at in self._content:
            if self._is_verb(at):
                self._verbs.add(at)

    def words(self) -> list[Word]:
        words = []
        for phrase in self._phrases():
            first, last = phrase[0], phrase[-1]
            verb = first in self._verbs
            relational = not verb and self._is_relational(first, last)
            listed = self._alternatives(first)[-1]
            role = self._verb_role(listed) if verb else self._noun_role(first, last)
            asked = not verb and self._is_asked(first)
            describes = not verb and not asked and self._describes_name(last)
            role = Role.UNCLEAR if describes else role
            for at in phrase:
                text = phrasal(self._token(at), self._token(at + 1)) or self._token(at)
                flags = relational, describes, self._alternatives(at), asked, at in self._proper
                words.append(Word(text, at, verb, role, first, *flags))
        if self._asking is not None and self._tokens[self._asking] == "where":
            at = self._asking
            words.append(Word("where", at, False, Role.OWNER, at, False, False, (at,), True, False))
        return sorted(words, key=lambda word: word.at)

    def _token(self, at: int) -> str:
        return self._tokens[at] if 0 <= at < len(self._tokens) else ""

    def _is_filler(self, at: int) -> bool:
        word, after = self._token(at), self._token(at + 1)
        office = among(word, "offices") and after == "of" and _is_content(self._token(at + 2))
        return office or (word, after) == ("most", "of") or bool(phrasal(self._token(at - 1), word))

    def _before(self, at: int) -> str:
        """The token before, passing over words such as "currently"."""
        at -= 1
        while among(self._token(at), "silent") and self._token(at) != "that":
            at -= 1
        return self._token(at)

    def _is_verb(self, at: int) -> bool:
        word, before, after = self._token(at), self._before(at), self._token(at + 1)
        if among(before, "determiners") or before in (_OWNS, "whose", "many", "how"):
            return False
        if is_past(word) or phrasal(word, after):
            return True
        if after == _OWNS or (after == "of" and self._token(at + 2)) or kind_named(word):
            return False
        if among(before, "joiners") or before == ",":
            return bool({at - 2, at - 3} & self._verbs)
        if before in ("who", "that", "to") or (before == _NAME and not self._name_modifies()):
            return True
        if among(before, "be"):
            return word.endswith("ing")
        if among(before, "prepositions") and word.endswith("ing"):
            return after == _NAME or among(after, "determiners")
        if before in ("what", "which"):
            linked = among(after, "prepositions") and before == "what"
            return word.endswith("s") and (after == _NAME or among(after, "determiners") or linked)
        if not _is_content(before) or (at - 1 in self._verbs and at < self._centre):
            return False
        if word.endswith("s") and not word.endswith(("ss", "us")) and at < self._centre:
            # "Which team employs Ila?", but "the TV series Fargo".
            articled = among(self._opener(at), "determiners")
            return not (articled or among(after, "be") or among(after, "do"))
        if word.endswith("s") and inflects(word, "light") and at > self._centre:
            # "the town where Ila's son spends the summer"
            return not {"where", "that", "which"}.isdisjoint(self._tokens[1 : self._centre])
        waiting = any(among(token, "do") for token in self._tokens[: self._centre])
        # In "What is Ila's son afraid of?" the adjective does a verb's work.
        waiting |= (
            among(after, "prepositions")
            and at + 2 == len(self._tokens)
            and self._opener(at) == _OWNS
        )
        waiting &= self._opener(at) not in ("his", "her", "their")
        return at > self._centre and waiting and not _is_content(after)

    def _opener(self, at: int) -> str:
        """The token before the run of content words that holds this one."""
        while _is_content(self._token(at)):
            at -= 1
        return self._token(at)

    def _name_modifies(self) -> bool:
        """As in "the Acme account contact"."""
        before = self._token(self._centre - 1)
        return before == "the" and not any(among(token, "do") for token in self._tokens)

    def _phrases(self) -> list[list[int]]:
        """Each verb alone, and runs of nouns. A bare "of" joins two: "date of birth"."""
        phrases: list[list[int]] = []
        for at in self._content:
            last = phrases[-1][-1] if phrases else -3
            gap = self._tokens[last + 1 : at] if phrases else None
            joined = gap in ([], ["of"], ["/"], ["or"]) and not {at, last} & self._verbs
            if joined and not (gap == ["of"] and at + 1 == self._centre):
                phrases[-1].append(at)
            else:
                phrases.append([at])
        return phrases

    def _is_relational(self, first: int, last: int) -> bool:
        if first > self._centre:
            return self._before(first) == _OWNS
        after = self._token(last + 1)
        return after == "of" or (after in ("for", "at") and self._before(first) == "the")

    def _is_asked(self, first: int) -> bool:
        return self._asking is not None and first == self._asking + 1

    def _describes_name(self, last: int) -> bool:
        """Before it, or set off after it: "Emma, a novel,"."""
        if last < self._centre:
            return last + 1 == self._centre and self._token(self._centre + 1) != _OWNS
        aside = self._tokens[self._centre + 1 : last]
        return aside[:1] == [","] and aside[1:2] in (["a"], ["an"]) and "," not in aside[1:]

    def _alternatives(self, at: int) -> tuple[int, ...]:
        """The words of a list such as "writes, edits or publishes"."""
        ends = []
        for step in (-1, 1):
            end = probe = at
            while self._token(probe + step) in _LISTING:
                probe += step
                if probe + step in self._content:
                    end = probe = probe + step
            ends.append(end)
        span = range(ends[0], ends[1] + 1)
        listed = any(self._token(each) in ("or", "/") for each in span)
        return tuple(each for each in span if each in self._content) if listed else (at,)

    def _verb_role(self, at: int) -> Role:
        word, after = self._token(at), self._token(at + 1)
        if at < self._centre:
            if after == "by":
                return Role.DOER
            return Role.OBLIQUE if among(after, "prepositions") else Role.DONE
        passive = is_past(word) and (
            after == "by" or any(among(token, "be") for token in self._auxiliaries(at))
        )
        return Role.DONE if passive else Role.DOER

    def _auxiliaries(self, at: int) -> list[str]:
        """The words that can make a verb passive: just before it, or moved before its subject."""
        start = self._centre
        while start > 0 and self._tokens[start - 1] not in ("that", "where", "which", "who"):
            start -= 1
        opens_question = self._asking is not None and start <= self._asking + 1
        return [self._before(at), *(self._tokens[: self._centre] if opens_question else [])]

    def _noun_role(self, first: int, last: int) -> Role:
        if self._token(first - 1) == "whose":
            return Role.HOLDER if first - 1 == self._asking else Role.OWNER
        if first < self._centre or self._before(first) == _OWNS:
            return Role.OWNER
        # "What is Dana the contact for?", "where Dana is the contact".
        after, subject = self._token(last + 1), self._token(first - 3)
        stated = among(self._token(first - 2), "be") and not among(subject, "asking")
        inverted = among(self._token(self._centre - 1), "be")
        stranded = among(after, "prepositions") and not self._token(last + 2)
        # "Of which club is Dana's son a member?"
        fronted = among(self._token(0), "prepositions") and self._token(first - 1) in ("a", "an")
        fronted &= not after and first - 2 not in self._verbs
        if fronted or (stated and last + 1 not in self._verbs) or (inverted and stranded):
            return Role.HOLDER
        return Role.HOLDER if first - 2 == self._centre and inverted else Role.OWNER
