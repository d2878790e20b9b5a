"""One client's connection to one store: its standing, and making, checking and removing it."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from hitherto.errors import InvalidInputError, NotFoundError
from hitherto.home import home_folder
from hitherto_desktop.clients import hooks
from hitherto_desktop.clients.catalogue import Client, client_named
from hitherto_desktop.clients.entry import NAME, PER_PROJECT, command, entry, to_paste
from hitherto_desktop.clients.files import ConfigError, ConfigFile

_SWITCHED_ON = {"disabled": False, "enabled": True}


class Standing(StrEnum):
    NOT_INSTALLED = "not installed"
    NOT_CONNECTED = "not connected"
    CONNECTED = "connected"
    OUTDATED = "needs connecting again"
    UNREADABLE = "unreadable"


@dataclass(frozen=True, slots=True)
class Finding:
    standing: Standing
    assistant: str  # The name whose grant applies to it.
    per_project: bool = False
    hook: bool = False
    problem: str = ""  # Why it is outdated or unreadable.


@dataclass(frozen=True, slots=True)
class Connection:
    client: Client
    home: Path

    def look(self) -> Finding:
        """Changes nothing, and never raises."""
        try:
            entries = [self._entry_in(ConfigFile(path)) for path in self.client.files]
        except ConfigError as error:
            return Finding(Standing.UNREADABLE, self.client.name, problem=str(error))
        if not any(entries):
            standing = Standing.NOT_CONNECTED if self.client.installed else Standing.NOT_INSTALLED
            return Finding(standing, self.client.name, hook=self._has_hook())
        options = self._options(next(filter(None, entries)), None)
        problem = next(filter(None, map(self._fault, entries)), "")
        return Finding(
            Standing.OUTDATED if problem else Standing.CONNECTED,
            _assistant_in(options) or self.client.name,
            PER_PROJECT in options,
            self._has_hook(),
            problem,
        )

    def connect(
        self, *, per_project: bool | None = None, hook: bool | None = None
    ) -> dict[Path, Path | None]:
        """`None` keeps a choice as it is. Returns the files that changed, each with its backup."""
        if hook and self.client.hooks_file is None:
            raise InvalidInputError(f"{self.client.title} has no hooks.", "The hook is for Claude Code.")
        if per_project and not self.client.codes:
            raise InvalidInputError(
                f"{self.client.title} does not work in a project's folder.", "Connect it without that option."
            )
        files = [ConfigFile(path) for path in self.client.files]
        for file in files:
            options = self._options(self._entry_in(file), per_project)
            self._put_entry(file, entry(self.client, self.home, options))
        if self.client.hooks_file and (hook or self._has_hook()):
            files.append(settings := ConfigFile(self.client.hooks_file))
            if hook is False:
                hooks.drop_hook(settings)
            else:
                hooks.put_hook(settings, self.home, options)
        return _saved(files)

    def disconnect(self) -> dict[Path, Path | None]:
        """The hook goes too. The assistant's grant stays."""
        files = [ConfigFile(path) for path in self.client.files]
        for file in files:
            file.drop([self.client.section, NAME])
        if self.client.hooks_file:
            files.append(settings := ConfigFile(self.client.hooks_file))
            hooks.drop_hook(settings)
        return _saved(files)

    def verify(self) -> int:
        """Runs the entry that is in the file, in about a second. Returns the number of tools it offers."""
        from hitherto_desktop.clients.handshake import shake_hands

        written = self._entry_in(ConfigFile(self.client.files[0]))
        if not written:
            raise NotFoundError(f"{self.client.title} is not connected.", "Connect it first.")
        return shake_hands(written)

    def to_paste(self, *, per_project: bool = False) -> str:
        return to_paste(self.client, entry(self.client, self.home, self._options({}, per_project)))

    def _entry_in(self, file: ConfigFile) -> dict[str, Any]:
        file.get([self.client.section, NAME, "args"], list)
        file.get([self.client.section, NAME, "env"], dict)
        return file.get([self.client.section, NAME], dict) or {}

    def _options(self, written: dict[str, Any], per_project: bool | None) -> list[str]:
        """A name or space that the user put there stays: a grant may hang on it."""
        arguments = [str(each) for each in written.get("args", [])]
        options = arguments[arguments.index("mcp") + 1 :] if "mcp" in arguments else []
        if per_project is not None:
            options = [each for each in options if each != PER_PROJECT] + [PER_PROJECT] * per_project
        return options if _assistant_in(options) else ["--client", self.client.name, *options]

    def _put_entry(self, file: ConfigFile, wanted: dict[str, Any]) -> None:
        place = [self.client.section, NAME]
        if not (written := self._entry_in(file)):
            return file.put(place, wanted)
        if "command" not in written:
            raise ConfigError(
                f"{file.path} already has an entry called {NAME} that starts no command.",
                "Remove that one first.",
            )
        for key in ("command", "args"):
            file.put([*place, key], wanted[key])
        for variable, value in wanted["env"].items():
            file.put([*place, "env", variable], value)
        for key in _SWITCHED_ON.keys() & written.keys():
            file.put([*place, key], _SWITCHED_ON[key])

    def _fault(self, written: dict[str, Any]) -> str:
        if not written:
            return "Only one of its two files has the entry."
        if any(written.get(key, on) != on for key, on in _SWITCHED_ON.items()):
            return "The entry is switched off."
        if "command" not in written:
            return ""  # The user has connected it over HTTP.
        if written["command"] != command()[0]:
            return "It starts another copy of Hitherto."
        if home_folder(str(written.get("env", {}).get("HITHERTO_HOME", ""))) != self.home:
            return "It uses another store."
        return ""

    def _has_hook(self) -> bool:
        try:
            return self.client.hooks_file is not None and hooks.has_hook(ConfigFile(self.client.hooks_file))
        except ConfigError:
            return False


def grant_name(typed: str, home: Path, seen: Collection[str]) -> tuple[str, bool]:
    """The name that a grant must have, and whether anything goes by it: "Claude Code" is claude-code."""
    if typed.casefold() in (name.casefold() for name in seen):
        return typed, True
    try:
        return Connection(client_named(typed), home).look().assistant, True
    except NotFoundError:
        return typed, False


def _assistant_in(options: list[str]) -> str | None:
    for option, following in zip(options, [*options[1:], ""], strict=False):
        if option.partition("=")[0] == "--client":
            return option.partition("=")[2] or following
    return None


def _saved(files: list[ConfigFile]) -> dict[Path, Path | None]:
    return {file.path: file.save() for file in files if file.changed}
