"""Where the files of `cypher/` are: inside an installed package, or beside a checked-out one."""

from pathlib import Path


def cypher_folder() -> Path:
    package = Path(__file__).resolve().parent.parent
    shipped = package / "cypher"
    return shipped if shipped.is_dir() else package.parent / "cypher"
