"""What the import tests share."""

from graphmem.extract.protocol import Extraction, Proposal
from graphmem.graph.ledger import pages
from graphmem.rows import EpisodeRow


class Owning:
    """An extractor that knows one verb, counts its calls and fails on request."""

    name = "owning"

    def __init__(self):
        self.passages = 0
        self.fail_on = None

    def extract(self, passages, ontology):
        self.passages += len(passages)
        return [self._read(passage.text) for passage in passages]

    def _read(self, text):
        if self.fail_on and self.fail_on in text:
            return Extraction(error="the model is unwell")
        owner, _, thing = text.rstrip(".").partition(" owns ")
        if not thing:
            return Extraction()
        said = Proposal(subject=owner, predicate="owns", object=thing, span=(0, len(text)))
        return Extraction(proposals=(said,))


def episodes(mem):
    """All of them, in order of arrival."""
    found = pages(mem._ledger.store, EpisodeRow, mem.namespace)
    rows = sorted((row for page in found for row in page), key=lambda row: row.seq)
    return [mem.episode(row.id) for row in rows]


def counts(report):
    return report.added, report.skipped, report.rejected
