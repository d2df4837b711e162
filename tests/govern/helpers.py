from tests.helpers import objects


def contact(mem, name, start, subject="Acme", **more):
    return mem.add_fact(subject, "main_contact", name, t_valid=start, **more)


def contacts(mem, subject="Acme", **times):
    return objects(mem.facts(subject, "main_contact", **times))


def changes(diff):
    """Of a diff or a receipt: the objects opened, closed and withdrawn."""
    return [sorted(objects(facts)) for facts in (diff.opened, diff.closed, diff.withdrawn)]


def recalled(mem, query, **options):
    """Every word that a recall gives back."""
    found = mem.recall(query, **options)
    texts = [item.text for item in (*found.facts, *found.episodes)]
    return "\n".join([*texts, found.context(max_tokens=2000)])
