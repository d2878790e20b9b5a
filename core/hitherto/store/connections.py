"""Opening, creating and copying one database file, encrypted or not."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path

import apsw

from hitherto.stopping import stop_if_asked
from hitherto.store.failures import DamagedStoreError, NewerStoreError, explaining
from hitherto.store.keys import Key, key_of
from hitherto.store.migrations import MIGRATIONS

_BUSY_SECONDS = 60
_BUSY_PAUSE = 0.002
_STEPS_PER_CHECK = 20_000


def limit_page_caches(megabytes: int) -> None:
    """For the whole process, since each connection has a cache of its own."""
    apsw.soft_heap_limit(megabytes * 2**20)


limit_page_caches(48)


def connect(path: Path, key: Key | None) -> apsw.Connection:
    """Never creates the file."""
    flags = apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_URI
    connection = apsw.Connection(_uri(path, key), flags=flags, statementcachesize=256)
    try:
        connection.set_busy_handler(_wait_for_turn)
        # Otherwise SQLite compiles a statement anew for each value that is bound to its LIMIT.
        connection.config(apsw.SQLITE_DBCONFIG_ENABLE_QPSG, 1)
        connection.enable_load_extension(True)
        connection.load_extension(_vector_extension())
        connection.enable_load_extension(False)
    except BaseException:
        connection.close()
        raise
    return connection


def connect_checked(path: Path, key: Key | None) -> apsw.Connection:
    """To a store or a snapshot in a format that this Hitherto knows."""
    connection = connect(path, key)
    try:
        version = connection.pragma("user_version")
        if version <= 0:
            raise DamagedStoreError(path)
        if version > len(MIGRATIONS):
            raise NewerStoreError(path)
        _configure(connection)
    except BaseException:
        connection.close()
        raise
    return connection


@contextmanager
def opened(path: Path, likely: Key | None = None) -> Iterator[apsw.Connection]:
    with explaining(path), closing(connect_checked(path, key_of(path, likely))) as connection:
        yield connection


@contextmanager
def created(path: Path, key: Key | None) -> Iterator[apsw.Connection]:
    """A new file in the workshop, where a crash needs no journal."""
    path.touch(mode=0o600, exist_ok=False)
    with closing(connect(path, key)) as connection:
        _configure(connection)
        connection.execute("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF").fetchall()
        yield connection


@contextmanager
def interruptible(connection: apsw.Connection, check: Callable[[], object] = stop_if_asked) -> Iterator[None]:
    """Its statements call `check` as they run, and end with what that raises."""
    raised = False

    def handle() -> bool:
        nonlocal raised
        if not raised:  # Only once, so that rolling back is not interrupted too.
            raised = True
            check()
            raised = False
        return False

    connection.set_progress_handler(handle, _STEPS_PER_CHECK)
    try:
        yield
    finally:
        connection.set_progress_handler(None)


def copy_under(key: Key | None, source: apsw.Connection, path: Path) -> None:
    """Write a copy with another key, or none."""
    path.touch(mode=0o600, exist_ok=False)
    source.execute("VACUUM INTO ?", (_uri(path, key),))
    with closing(connect_checked(path, key)) as copy:
        copy.pragma("journal_mode", source.pragma("journal_mode"))


def _configure(connection: apsw.Connection) -> None:
    # Temporary files would not be encrypted.
    connection.execute(
        "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"
        "PRAGMA cache_size = -24000; PRAGMA journal_size_limit = 16000000; PRAGMA fullfsync = ON"
    ).fetchall()


def _uri(path: Path, key: Key | None) -> str:
    # An empty host keeps Windows network paths whole.
    address = path.absolute().as_uri().removeprefix("file:")
    address = address if address.startswith("///") else f"//{address}"
    return f"file:{address}?" + (f"cipher=chacha20&key={key.cipher_key}" if key else "key=")


def _wait_for_turn(attempts: int) -> bool:
    # SQLite's own back-off grows to 100 ms, and would starve beside a long import.
    time.sleep(_BUSY_PAUSE)
    return attempts < _BUSY_SECONDS / _BUSY_PAUSE


def _vector_extension() -> str:
    # Importing sqlite_vec would import numpy, which doubles the start-up of simple commands.
    spec = find_spec("sqlite_vec")
    assert spec is not None and spec.origin is not None
    return str(Path(spec.origin).with_name("vec0"))
