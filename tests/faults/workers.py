"""What the fault tests run in other processes: `python -m tests.faults.workers JOB PLACE ...`."""

import json
import signal
import sys

from graphmem import Memory, StoreError


def import_file(mem, path):
    """Prints the running count after each batch: those rows are acknowledged."""
    mem.import_file(path, progress=lambda report: print(report.added, flush=True))


def import_until_full(mem, path, limit):
    import resource

    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(limit), int(limit)))
    try:
        import_file(mem, path)
    except StoreError as error:
        sys.exit(str(error))


def write_slot(mem, worker, rounds):
    """Each commit names a holder and, apart, a witness: a reader must see both or neither."""
    wait_for_start()
    mem.add_fact("Pia", "owns", "Skiff")
    for round in range(int(rounds)):
        value = f"w{worker}-{round}"
        mem.add_many(
            {"subject": "Desk", "predicate": p, "object": value} for p in ("holder", "witness")
        )
        print(value, flush=True)


def wait_for_start():
    print("ready", flush=True)
    sys.stdin.readline()


if __name__ == "__main__":
    job, place, *arguments = sys.argv[1:]
    address, namespace, auth = json.loads(place)
    with Memory(address, namespace=namespace, auth=auth) as memory:
        globals()[job](memory, *arguments)
