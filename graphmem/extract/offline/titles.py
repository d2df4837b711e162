"""Names that only their place in the sentence gives away, found before any word is set aside."""

from graphmem.extract.offline.english import is_function_word, words
from graphmem.extract.offline.tokens import Token, join

_LONGEST = 12


def join_titles(text: str, tokens: list[Token]) -> list[Token]:
    verb = next((i for i, t in enumerate(tokens[:-1]) if t.text in ("is", "was")), 0)
    if not verb:
        return tokens
    participle = tokens[verb + 1].lower
    start = _after_authoring_noun(tokens[:verb])
    subject = tokens[start:verb]
    if (start or participle in words("authoring_participles")) and _is_title(subject):
        return [*tokens[:start], join(text, subject, "name"), *tokens[verb:]]
    if not start and participle.endswith("ed") and _is_bare_term(subject):
        return [join(text, subject, "name"), *tokens[verb:]]
    return tokens


def _after_authoring_noun(tokens: list[Token]) -> int:
    for index, token in enumerate(tokens[:4]):
        if token.lower == "of" and index and tokens[index - 1].text in words("authoring_nouns"):
            return index + 1
    return 0


def _is_title(tokens: list[Token]) -> bool:
    """In title case: "Here Comes the Night", "A Passage to Nowhere"."""
    if not 1 < len(tokens) <= _LONGEST or not tokens[0].text[0].isupper():
        return False
    if any(t.text in (",", "which", "that", '"', "“", "and") for t in tokens):
        return False
    small = [t for t in tokens[1:] if t.text.islower() and t.text[0].isalpha()]
    linking = words("name_particles", "determiners", "prepositions", "negations", "modals")
    return all(t.lower in linking for t in small)


def _is_bare_term(tokens: list[Token]) -> bool:
    """A subject in lower case with no article, which the parser tends to take apart."""
    plain = words("openers", "vague_nouns")
    return len(tokens) <= 3 and all(
        t.text.isalpha()
        and t.text.islower()
        and not is_function_word(t.lower)
        and t.lower not in plain
        for t in tokens
    )
