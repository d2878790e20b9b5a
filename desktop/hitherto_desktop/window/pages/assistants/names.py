"""Assistants by the names that people know."""

from functools import cache

from hitherto_desktop.clients import known_clients


@cache
def titles() -> dict[str, str]:
    """ "Claude Code" for claude-code. Looks at folders: not for the GUI thread."""
    return {client.name: client.title for client in known_clients()}


def title_of(name: str, others: list[str]) -> str:
    """Two that go by different names have different grants, and must not look alike."""
    title = titles().get(name.casefold(), name)
    taken = title.casefold() != name.casefold() and title.casefold() in map(str.casefold, others)
    return name if taken else title
