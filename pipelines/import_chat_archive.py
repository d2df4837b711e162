"""Import a chat archive: the data export of ChatGPT or Claude, or any list of conversations.

    python pipelines/import_chat_archive.py export.zip --store memory.db --user Dana

Each conversation becomes a thread and each message an episode, under its own id, so a later export
adds only what is new. The archive is streamed, one conversation at a time.
"""

import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

import click
import ijson

from graphmem import GraphmemError, ImportReport, Memory

Json = dict[str, Any]
_USER_ROLES = ("user", "human")


def conversations(archive: Path) -> Iterator[Any]:
    if not zipfile.is_zipfile(archive):
        with archive.open("rb") as file:
            yield from _items(file)
        return
    with zipfile.ZipFile(archive) as packed:
        names = [n for n in packed.namelist() if PurePosixPath(n).match("conversations*.json")]
        if not names:
            raise click.ClickException(f"{archive} has no conversations.json")
        for name in sorted(names):
            with packed.open(name) as member:
                yield from _items(member)


def _items(file: IO[bytes]) -> Iterator[Any]:
    start = file.read(4096)
    mark = 3 if start.startswith(b"\xef\xbb\xbf") else 0
    if not start[mark:].lstrip().startswith(b"["):
        raise click.ClickException(
            "the archive must be a JSON list of conversations; `graphmem import` reads other forms"
        )
    file.seek(mark)
    yield from ijson.items(file, "item", use_float=True)


def shown_branch(conversation: Json) -> list[Json]:
    """ChatGPT keeps every edit and retry in a tree. The path to the current node is what stood."""
    nodes, path = conversation["mapping"], []
    at = conversation.get("current_node") or next(reversed(nodes), None)
    # Taking each node out ends the walk even if the parents form a loop.
    while node := nodes.pop(at, None):
        if message := node.get("message"):
            path.append({"id": at, **message, "role": message["author"]["role"]})
        at = node.get("parent")
    return path[::-1]


def text_of(message: Json) -> str:
    content = message.get("text") or message.get("content") or []
    if isinstance(content, dict):
        content = content.get("parts") or []
    if isinstance(content, str):
        return content.strip()
    texts = (part if isinstance(part, str) else part.get("text") for part in content if part)
    return "\n".join(text for text in texts if text).strip()


def _first(source: Json, *keys: str) -> Any:
    return next((source[key] for key in keys if source.get(key)), None)


def messages(conversation: Json, user: str, with_assistant: bool) -> Iterator[Json]:
    thread = _first(conversation, "conversation_id", "id", "uuid")
    if thread is None:
        raise KeyError("id")
    title = _first(conversation, "title", "name")
    at = _first(conversation, "create_time", "created_at")
    if "mapping" in conversation:
        said = shown_branch(conversation)
    else:
        said = conversation["chat_messages" if "chat_messages" in conversation else "messages"]
    for number, message in enumerate(said, 1):
        role = _first(message, "role", "sender")
        at = _first(message, "create_time", "created_at", "timestamp") or at
        wanted = role in _USER_ROLES or (with_assistant and role == "assistant")
        if wanted and (text := text_of(message)):
            yield {
                "id": f"{thread}/{_first(message, 'id', 'uuid') or number}",
                "text": text,
                "at": at,
                "speaker": user if role in _USER_ROLES else role,
                "thread": thread,
                "conversation_details": {"title": title} if title else None,
            }


def import_archive(
    memory: Memory,
    archive: Path,
    *,
    user: str = "user",
    with_assistant: bool = False,
    dry_run: bool = False,
) -> tuple[ImportReport, list[str]]:
    """The report, and the conversations that could not be read."""
    unread = []

    def records() -> Iterator[Json]:
        number = 0
        try:
            for number, conversation in enumerate(conversations(archive), 1):
                try:
                    yield from list(messages(conversation, user, with_assistant))
                except (KeyError, TypeError, AttributeError) as error:
                    unread.append(f"conversation {number} has an unknown layout: {error!r}")
        except (ijson.JSONError, zipfile.BadZipFile) as error:
            cause = str(error).partition("\n")[0]
            unread.append(f"the archive is damaged after conversation {number}: {cause}")

    return memory.add_many(records(), dry_run=dry_run), unread


@click.command(help=__doc__)
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--store", envvar="GRAPHMEM_STORE", default="graphmem.db", show_default=True)
@click.option("--namespace", envvar="GRAPHMEM_NAMESPACE", default="default", show_default=True)
@click.option("--user", default="user", help='Who "I" is in the user\'s messages.')
@click.option("--with-assistant", is_flag=True, help="Take the assistant's words as evidence too.")
@click.option("--dry-run", is_flag=True)
def main(archive: Path, store: str, namespace: str, **options: Any) -> None:
    try:
        with Memory(store, namespace=namespace) as memory:
            report, unread = import_archive(memory, archive, **options)
    except GraphmemError as error:
        raise click.ClickException(str(error)) from None
    for problem in [*unread, *report.errors]:
        click.echo(problem, err=True)
    click.echo(f"{report.added:,} added, {report.skipped:,} skipped, {report.rejected:,} rejected")
    sys.exit(3 if unread or report.rejected else 0)


if __name__ == "__main__":
    main()
