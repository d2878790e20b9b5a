"""Claude Code's SessionStart hook, which supplies the context before the first message."""

from pathlib import Path
from typing import Any

from hitherto_desktop.clients.entry import NAME, command
from hitherto_desktop.clients.files import ConfigFile

_GROUPS = ("hooks", "SessionStart")


def has_hook(settings: ConfigFile) -> bool:
    return bool(_places(settings))


def put_hook(settings: ConfigFile, home: Path, options: list[str]) -> None:
    """`options` are those of the server, so that both go by one grant and one space."""
    program, *first = command()
    arguments = [*first, "hook", "start", "--home", str(home), *options]
    places = _places(settings)
    for group, index in places:
        settings.put([*_GROUPS, group, "hooks", index, "command"], program)
        settings.put([*_GROUPS, group, "hooks", index, "args"], arguments)
    if not places:
        hook = {"type": "command", "command": program, "args": arguments, "timeout": 10}
        settings.put([*_GROUPS, len(settings.get(_GROUPS, list) or [])], {"hooks": [hook]})


def drop_hook(settings: ConfigFile) -> None:
    for group, index in reversed(_places(settings)):
        alone = len(settings.get([*_GROUPS, group, "hooks"], list)) == 1
        settings.drop([*_GROUPS, group] if alone else [*_GROUPS, group, "hooks", index])


def _places(settings: ConfigFile) -> list[tuple[int, int]]:
    return [
        (group, index)
        for group in range(len(settings.get(_GROUPS, list) or []))
        for index, hook in enumerate(settings.get([*_GROUPS, group, "hooks"], list) or [])
        if _is_ours(hook)
    ]


def _is_ours(hook: Any) -> bool:
    match hook:
        case {"command": str(program), "args": ["hook", "start", *_]}:
            return Path(program).stem.casefold() == NAME
        case {"args": ["-P", "-m", "hitherto_desktop", "hook", "start", *_]}:
            return True
    return False
