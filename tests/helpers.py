"""Short ways to say what a test expects."""

from graphmem.times import show


def timeline(mem, subject, predicate=None, **times):
    return [
        (fact.object, show(fact.t_valid), fact.t_invalid and show(fact.t_invalid))
        for fact in mem.history(subject, predicate, **times)
    ]


def objects(facts):
    return [fact.object for fact in facts]


def triples(facts):
    return sorted((fact.subject, fact.predicate, fact.object) for fact in facts)
