"""What is known of common proper names: people, places and nationalities."""

from graphmem.extract.offline.english import table, words


def is_given_name(word: str) -> bool:
    return word in words("women", "men", "people")


def is_known_place(name: str) -> bool:
    return name in words("countries", "cities")


def country_name(name: str) -> str:
    """ "The U.S." as "United States". Any other name is left as it is."""
    return str(table("short_countries").get(name.removeprefix("The ").rstrip("."), name))


def without_demonym(name: str) -> tuple[str, str]:
    """ "American Ann Lowe" as the person and her country, which is empty for any other name."""
    first, *rest = name.split()
    if first in table("demonyms") and len(rest) > 1 and is_given_name(rest[0].lower()):
        return " ".join(rest), table("demonyms")[first]
    return name, ""
