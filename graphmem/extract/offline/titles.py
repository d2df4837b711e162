"""Names that their place in the sentence or their punctuation gives away."""

from itertools import pairwise

from graphmem.extract.offline.english import is_function_word, words
from graphmem.extract.offline.tokens import Token, join

_LONGEST = 12
_QUOTES = {'"': '"', "“": "”", "‘": "’", "'": "'", "`": "`"}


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
    # After "du" or "de" a foreign title goes on in lower case.
    rest = [t for before, t in pairwise(tokens) if before.text not in words("name_particles")]
    small = [t for t in rest if t.text.islower() and t.text[0].isalpha()]
    linking = words("name_particles", "determiners", "prepositions", "negations", "modals")
    return all(t.lower in linking for t in small)


def _is_bare_term(tokens: list[Token]) -> bool:
    """A subject in lower case with no article, which the parser tends to take apart."""
    plain = words("openers") if len(tokens) > 1 else words("openers", "vague_nouns")
    return len(tokens) <= 3 and all(
        t.text.isalpha()
        and t.text.islower()
        and not is_function_word(t.lower)
        and t.lower not in plain
        for t in tokens
    )


def fold_countries(tokens: list[Token]) -> list[Token]:
    """Fold the country of "in Graz, Austria" into the town, so that it is no second object."""
    for index in reversed(range(1, len(tokens) - 2)):
        if index + 2 >= len(tokens):
            continue
        before, town, comma, country = tokens[index - 1 : index + 3]
        link, item = [*tokens[index + 3 : index + 5], comma, comma][:2]
        listed = link.lower in ("and", ",") and item.form == "name" and not item.country
        placed = before.lower in ("in", "at", "to", "from", "of", ",")
        placed = (placed or town.lower in words("cities")) and town.form == "name"
        inside = country.lower in words("countries") and town.lower not in words("countries")
        if placed and inside and comma.text == "," and not listed:
            town.country = country.text
            del tokens[index + 1 : index + 3]
    return tokens


def join_quoted(text: str, tokens: list[Token]) -> list[Token]:
    """A short quotation is a name. Other quotation marks are dropped."""
    kept: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        index += 1
        opens = token.text in _QUOTES and not text[token.start - 1 : token.start].isalnum()
        if opens:
            ahead = [t.text for t in tokens[index : index + 9]]
            length = ahead.index(_QUOTES[token.text]) if _QUOTES[token.text] in ahead else 0
            inner = [t for t in tokens[index : index + length] if t.text not in (",", ".")]
            if inner and not any(t.lower in words("auxiliaries", "pronouns") for t in inner[:2]):
                kept.append(join(text, inner, "name"))
                index += length + 1
        elif token.text in ("'", "’") and kept and kept[-1].lower.endswith("s"):
            kept.append(Token("'s", token.start, token.end, "'s"))
        elif token.text not in "\"”'’`*_":
            kept.append(token)
    return kept
