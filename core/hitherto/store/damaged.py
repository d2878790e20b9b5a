"""Damaged database files, kept byte for byte in case a recovery tool gets more out of them."""

from contextlib import closing
from pathlib import Path
from tempfile import mkdtemp

from hitherto import disk
from hitherto.store import files
from hitherto.store.connections import connect, created
from hitherto.store.keys import Key, key_of
from hitherto.times import now

_KEPT = 3
_SEALED = ".sealed"
_CHUNK = 1 << 20


def set_aside(home: Path, path: Path) -> Path:
    """Moves the file with its write-ahead log, and returns where to."""
    root = home / files.DAMAGED
    root.mkdir(mode=0o700, exist_ok=True)
    for surplus in sorted(filter(Path.is_dir, root.iterdir()), reverse=True)[_KEPT - 1 :]:
        files.remove_folder(surplus)
    folder = Path(mkdtemp(prefix=f"{now():%Y%m%dT%H%M%S.%fZ}-", dir=root))
    for file in filter(Path.exists, (path, *files.companions(path))):
        disk.replace(file, folder / file.name)
    return folder


def seal(workshop: Path, key: Key) -> None:
    """They cannot be converted, so each becomes the content of an encrypted database."""
    for path in _all(workshop.parent):
        if path.suffix != _SEALED:
            sealed = workshop / (path.name + _SEALED)
            with created(sealed, key) as box, box, path.open("rb") as file:
                box.execute("PRAGMA user_version = 1; CREATE TABLE chunks (bytes)")
                while chunk := file.read(_CHUNK):
                    box.execute("INSERT INTO chunks VALUES (?)", (chunk,))
            files.put_in_place(sealed, path.with_name(sealed.name))
            disk.remove(path)


def unseal(workshop: Path, likely: Key | None) -> None:
    for path in _all(workshop.parent):
        if path.suffix == _SEALED:
            plain = workshop / path.stem
            plain.touch(mode=0o600)
            with closing(connect(path, key_of(path, likely))) as box, plain.open("wb") as file:
                file.writelines(chunk for (chunk,) in box.execute("SELECT bytes FROM chunks ORDER BY rowid"))
            files.put_in_place(plain, path.with_suffix(""))
            disk.remove(path)


def _all(home: Path) -> list[Path]:
    return [path for path in (home / files.DAMAGED).glob("*/*") if path.is_file()]
