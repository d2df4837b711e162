"""One call of `erase`, from its scope to the bytes of the store."""

from graphmem.errors import InvalidInput, NotFound
from graphmem.govern.erase import namespace
from graphmem.govern.erase.destroy import destroy
from graphmem.govern.erase.reach import Reach
from graphmem.govern.model import Erasure
from graphmem.graph.commit import Commit
from graphmem.graph.ledger import Ledger
from graphmem.ingest.corrections import Signature
from graphmem.ontology import Ontology
from graphmem.recall.cache import drop_index


class _Rehearsed(Exception):
    """Aborts the transaction of a dry run, which does everything else."""

    def __init__(self, erasure: Erasure) -> None:
        self.erasure = erasure


def erase(
    ledger: Ledger, ontology: Ontology, what: str, name: str, signature: Signature, dry_run: bool
) -> Erasure:
    """`what` is episode, entity or namespace."""

    def work(commit: Commit) -> Erasure | None:
        commit.reason, commit.author = signature[:2]
        reach = Reach(commit)
        (reach.take_episode if what == "episode" else reach.take_entity)(name)
        if not reach.episodes and not reach.entities:
            return None
        reach.take_acts()
        erasure = destroy(reach, ontology)
        if dry_run:
            raise _Rehearsed(erasure.model_copy(update={"commit": commit.head.commit}))
        return erasure

    erasure: Erasure | None
    if what != "namespace":
        try:
            # `destroy` saves the commit and then goes on, so the ledger must not save it too.
            erasure = ledger.write("erase", work, dry_run=True)
        except _Rehearsed as rehearsed:
            return rehearsed.erasure
    elif name != ledger.namespace:
        raise InvalidInput(
            f"this memory is namespace {ledger.namespace!r}, not {name!r:.60}; open that one to "
            "erase it"
        )
    elif not ledger.head().revision:
        erasure = None
    elif dry_run:
        return namespace.rehearse(ledger)
    else:
        erasure = namespace.erase_namespace(ledger, signature.author, signature.reason)
    # Even with nothing to erase: a repeat finishes an erasure that stopped before this step.
    if not dry_run and ledger.head().epoch:
        drop_index(ledger)
        ledger.store.scrub()
    if erasure is None:
        raise NotFound(f"there is no {what} {name!r:.60} to erase; nothing was changed")
    return erasure
