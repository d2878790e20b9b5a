"""Switches encryption of a home on and off, while other processes go on using it.

All files are converted aside, so cancelling changes nothing. Then each takes the old one's place, and names
its own key, so after a crash every file still opens. The store itself is encrypted last and decrypted first:
while it is encrypted, all is.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from hitherto.errors import CancelledError, InvalidInputError
from hitherto.keychain import KeychainError
from hitherto.model import Progress, no_progress
from hitherto.store import damaged, files, keys, snapshots
from hitherto.store.connections import copy_under, interruptible, opened
from hitherto.store.database import Database, create_if_missing
from hitherto.store.failures import BusyStoreError, DamagedStoreError, KeyMissingError, explaining
from hitherto.store.keys import Key, key_of, label_of
from hitherto.store.pool import alone


def is_on(home: Path) -> bool:
    path = home / files.STORE
    with explaining(path):
        return path.exists() and label_of(path) is not None


def recovery_code(home: Path) -> str:
    path = home / files.STORE
    with explaining(path):
        key = key_of(path) if path.exists() else None
    if key is None:
        raise InvalidInputError("The store is not encrypted.", "`hitherto encryption on` encrypts it.")
    return key.code


def turn_on(home: Path, progress: Progress = no_progress) -> str:
    """Returns the recovery code. A store that does not exist yet is created encrypted."""
    path = home / files.STORE
    with explaining(path):
        if is_on(home):
            return recovery_code(home)
        if path.exists():
            Database(home).close()  # Upgrades it, or says why it cannot be used.
        key = Key.new()
        key.save()
        create_if_missing(home, key)
        with files.workshop(home) as workshop:
            try:
                if not is_on(home):
                    _convert_all(workshop, key, None, progress)
            except CancelledError:
                key.forget()
                raise
        return recovery_code(home)


def turn_off(home: Path, progress: Progress = no_progress) -> None:
    """The key stays in the keychain, for backups of the home that were made meanwhile."""
    path = home / files.STORE
    if not path.exists():
        return
    with explaining(path), files.workshop(home) as workshop:
        _convert_all(workshop, None, key_of(path), progress)


def unlock(home: Path, code: str) -> bool:
    """Put the key back in the keychain. False if there is none: the store then opens in this process only."""
    key = Key.from_code(code)
    if key is None:
        raise InvalidInputError(
            "That is not a recovery code.", "It has eight groups of four letters or digits."
        )
    labels = snapshots.labels(home)  # They tell the key of a store that is damaged.
    with suppress(DamagedStoreError), explaining(home / files.STORE):
        labels.update(filter(None, [label_of(home / files.STORE)]))
    if not labels:
        raise InvalidInputError("The store is not encrypted.", "It needs no recovery code.")
    if key.label not in labels:
        raise InvalidInputError(
            "That is not this store's recovery code.",
            "Check it for a slip. Sync and each other device have a code of their own.",
        )
    try:
        key.save()
    except KeychainError:
        keys.held_keys.append(key)
        return False
    return True


def _convert_all(workshop: Path, key: Key | None, old: Key | None, progress: Progress) -> None:
    home = workshop.parent
    store, copies = home / files.STORE, snapshots.all_files(home)
    total = sum(path.stat().st_size for path in (*copies, store))

    def report() -> None:
        progress(min(sum(path.stat().st_size for path in workshop.iterdir()), total), total)

    converted, unreadable = [], []
    for path in copies:
        try:
            if label_of(path) != (key and key.label):
                _convert_aside(path, workshop, key, old, report)
                converted.append(path)
        except (DamagedStoreError, KeyMissingError):
            files.remove_database(workshop / path.name)
            unreadable.append(path)

    def swap_copies() -> None:
        for path in converted:
            files.put_in_place(workshop / path.name, path)
        for path in unreadable:
            damaged.set_aside(home, path)

    if key != old:  # Else the store is plain already, and a crash has left copies that are not.
        with alone(home):
            _convert_aside(store, workshop, key, old, report)
            if key is not None:
                swap_copies()
                damaged.seal(workshop, key)
            files.put_in_place(workshop / store.name, store)
    if key is None:
        swap_copies()
        damaged.unseal(workshop, old)


def _convert_aside(
    path: Path, workshop: Path, key: Key | None, old: Key | None, report: Callable[[], None]
) -> None:
    with opened(path, old) as source, interruptible(source, report):
        copy_under(key, source, workshop / path.name)
    # Closing the last connection removes the write-ahead log, which would corrupt the new file.
    if files.companions(path):
        raise BusyStoreError
    report()
