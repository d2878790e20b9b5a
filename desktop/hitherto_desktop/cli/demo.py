"""`demo`: the main job, step by step, in throw-away stores."""

import secrets
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from hitherto import Memories
from hitherto.read.phrases import period
from hitherto.times import now
from hitherto_desktop.cli.output import say
from hitherto_desktop.cli.parsing import command
from hitherto_desktop.cli.session import opened
from hitherto_desktop.launch import has_display, open_window

_DATABASE = "what database do I use?"


@command("demo")
@click.option("--window/--no-window", default=True, help="End in the window, on sample memories.")
def demo(window: bool) -> None:
    """Watch Hitherto work in a throw-away store. Your own memories are not touched."""
    with TemporaryDirectory(prefix="hitherto-demo-", ignore_cleanup_errors=True) as scratch:
        laptop, second, folder, sample = (Path(scratch, name) for name in ("a", "b", "folder", "sample"))
        _across_conversations(laptop)
        with opened(laptop) as memories:
            _a_fact_changes(memories)
            _what_is_not_stored(memories)
            with opened(second) as other:
                _a_second_laptop(memories, other, folder)
        say("", "To give your own assistants this memory, run: hitherto connect")
        if window and has_display():
            from hitherto.sample import fill

            say("Opening the window on sample memories.")
            with opened(sample) as memories:
                fill(memories)
            open_window(sample)


def _across_conversations(home: Path) -> None:
    say("1. A fact from one conversation is found in another, in other words")
    with opened(home) as memories:
        memories.embedder.load()
        _tell(memories, "I am allergic to peanuts", days_ago=400)
    say("   (Hitherto restarts)")
    with opened(home) as memories:
        _ask(memories, "which foods must I avoid?")


def _a_fact_changes(memories: Memories) -> None:
    say("", "2. A new fact replaces an old one, with no hints")
    _tell(memories, "I use Postgres", days_ago=300)
    _tell(memories, "I migrated to ClickHouse", days_ago=30)
    _ask(memories, _DATABASE)
    _ask(memories, "what did I use before?")


def _what_is_not_stored(memories: Memories) -> None:
    say("", "3. Chatter is refused, and rewordings are one memory")
    _tell(memories, "Can you make that shorter")
    _tell(memories, "I prefer terse commit messages")
    _tell(memories, "User likes commit messages to be short")
    _tell(memories, "I like my commit messages brief")
    _ask(memories, "how should commits be written?")


def _a_second_laptop(memories: Memories, other: Memories, folder: Path) -> None:
    from hitherto_sync import Sync

    say("", "4. A second laptop joins through an encrypted folder, and embeds for itself")
    passphrase = secrets.token_urlsafe()
    folder.mkdir()
    Sync(memories).init(folder, passphrase)
    Sync(other).join(folder, passphrase)
    _ask(other, _DATABASE)
    for name, laptop in (("first", memories), ("second", other)):
        chain = laptop.history(laptop.locate(_DATABASE).id)
        say(f"   timeline on the {name}: " + " -> ".join(f"{fact.text} ({period(fact)})" for fact in chain))


def _tell(memories: Memories, text: str, days_ago: int = 0) -> None:
    outcome = memories.as_assistant("Demo").remember(text, written_at=now() - timedelta(days=days_ago))
    say(f'   remember "{text}"', f"     {outcome.action}. {outcome.reason}")


def _ask(memories: Memories, query: str) -> None:
    say(f'   recall "{query}"')
    hits = memories.as_assistant("Demo").recall(query, limit=1)
    for hit in hits:
        said = f", said {hit.memory.times_said} times" if hit.memory.times_said > 1 else ""
        say(f"     {hit.memory.text} ({period(hit.memory)}{said})")
        say(*(f"     replaced: {old.text} ({period(old)})" for old in hit.replaced))
    if not hits:
        say("     nothing is known about that")
