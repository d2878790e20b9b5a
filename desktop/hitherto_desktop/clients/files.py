"""Another program's configuration file: read whole, changed in a few places, and replaced safely."""

import codecs
import os
import shutil
import tempfile
from copy import deepcopy
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path
from typing import Any

from hitherto import disk
from hitherto.errors import HithertoError
from hitherto.times import now
from hitherto_desktop.clients import jsonc
from hitherto_desktop.clients.jsonc import Keys

_LARGEST = 200_000_000  # Claude Code keeps its history in the same file.


class ConfigError(HithertoError):
    """A client's file cannot be read or changed, and has been left alone."""


class ConfigFile:
    """JSON with comments, or TOML. Nothing is written before `save`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_toml = path.suffix == ".toml"
        try:
            self._original = self._read()
            self._text = (self._original or b"").decode("utf-8-sig")
            self._data = self._parse(self._text)
        except UnicodeDecodeError as error:
            raise self._error("is not saved as UTF-8") from error
        except (OSError, ValueError, RecursionError) as error:
            raise self._error(f"cannot be read ({error})") from error
        self.changed = False

    def get(self, keys: Keys, kind: type) -> Any:
        """`None` if it is absent."""
        value: Any = self._data
        for depth, key in enumerate([*keys, None]):
            expected: Any = kind if key is None else dict if isinstance(key, str) else list
            if not issubclass(type(value), expected):
                place = ".".join(map(str, keys[:depth])) or "its top"
                raise self._error(f"has an unexpected kind of value at {place}")
            if key is not None:
                if key not in (value if isinstance(key, str) else range(len(value))):
                    return None
                value = value[key]
        return value

    def put(self, keys: Keys, value: Any) -> None:
        if self.get(keys, object) == value:
            return
        parent = self._data
        for key, following in pairwise(keys):
            parent = parent[key] if isinstance(key, int) else parent.setdefault(key, _empty(following))
        if isinstance(parent, list) and keys[-1] == len(parent):
            parent.append(None)
        parent[keys[-1]] = deepcopy(value)
        self.changed = True
        self._text = (
            _toml_with(self._text, keys, value) if self._is_toml else jsonc.put(self._text, keys, value)
        )

    def drop(self, keys: Keys) -> None:
        if self.get(keys, object) is not None:
            del self.get(keys[:-1], object)[keys[-1]]
            self.changed = True
            self._text = _toml_with(self._text, keys, None) if self._is_toml else jsonc.drop(self._text, keys)

    def save(self) -> Path | None:
        """Returns the backup, unless the file is new."""
        target = self.path.resolve()  # A link into a folder of dotfiles stays a link.
        mark = codecs.BOM_UTF8 if (self._original or b"").startswith(codecs.BOM_UTF8) else b""
        try:
            if _without_empties(self._parse(self._text)) != _without_empties(self._data):
                raise self._error("is laid out in a way that Hitherto cannot change safely")
            if self._original is not None and not os.access(target, os.W_OK):
                raise self._error("is read-only")
            target.parent.mkdir(parents=True, exist_ok=True)
            backup = None
            if self._original is not None:
                prefix = f"{self.path.name}.hitherto-{now():%Y%m%d-%H%M%S}-"
                backup = _write_new(self.path.parent, prefix, ".bak", self._original)
            self._replace(target, mark + self._text.encode())
        except (OSError, ValueError) as error:
            raise self._error(f"cannot be written ({error})") from error
        return backup

    def _replace(self, target: Path, content: bytes) -> None:
        unfinished = _write_new(target.parent, f".{target.name}.", ".new", content)
        try:
            if self._read() != self._original:
                raise ConfigError(f"{self.path} was changed by another program just now.", "Try again.")
            if self._original is not None:
                shutil.copymode(target, unfinished)
            disk.replace(unfinished, target)
        finally:
            disk.remove(unfinished)

    def _read(self) -> bytes | None:
        if not self.path.exists():
            return None
        if self.path.stat().st_size > _LARGEST:
            raise self._error(f"is over {_LARGEST // 1_000_000} MB")
        return self.path.read_bytes()

    def _parse(self, text: str) -> Any:
        import tomllib

        return tomllib.loads(text) if self._is_toml else jsonc.parse(text)

    def _error(self, fault: str) -> ConfigError:
        return ConfigError(
            f"{self.path} {fault}, so it has been left alone.", "Put that right, or edit it yourself."
        )


def _empty(key: str | int) -> Any:
    return {} if isinstance(key, str) else []


def _without_empties(data: dict[str, Any]) -> dict[str, Any]:
    """TOML does not keep a table that only held the one that was removed."""
    return {key: value for key, value in data.items() if value != {}}


def _write_new(folder: Path, prefix: str, suffix: str, content: bytes) -> Path:
    """Readable by the user alone: these files often hold keys."""
    handle, name = tempfile.mkstemp(suffix, prefix, folder)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            disk.flush(handle)
    except OSError:
        Path(name).unlink()
        raise
    return Path(name)


def _toml_with(text: str, keys: Keys, value: Any) -> str:
    """`None` removes it."""
    import tomlkit

    document = tomlkit.parse(text)
    parent: Any = document
    keys = list(keys)
    while len(keys) > 1 and keys[0] in parent:
        parent = parent[keys.pop(0)]
    if value is None:
        del parent[keys[0]]
        return _with_comments_kept(text, document.as_string())
    for key in reversed(keys[1:]):
        value = {key: value}
    parent[keys[0]] = value
    changed = document.as_string()
    return changed.replace("\r\n", "\n").replace("\n", "\r\n") if "\r\n" in text else changed


def _with_comments_kept(before: str, after: str) -> str:
    """The comments above the next table are parsed as the end of the removed one, and would go with it."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    kept = []
    for change, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if change != "equal":
            kept += [line for line in old[start:end] if line.lstrip().startswith("#")]
        kept += new[new_start:new_end]
    return "".join(kept)
