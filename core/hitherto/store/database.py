"""The SQLite file: creating it, connections, transactions and their failures."""

import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import apsw

from hitherto.errors import StoreError
from hitherto.store.migrations import MIGRATIONS, migrate

FILE_NAME = "memories.db"
_BUSY_SECONDS = 60
_BUSY_PAUSE = 0.002

Bindings = Sequence[Any] | Mapping[str, Any]
Row = tuple[Any, ...]


class Database:
    """Shared by threads. Each borrows a connection, so no read waits for a write."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.path = home / FILE_NAME
        self._idle: list[apsw.Connection] = []
        self._borrowed = threading.local()
        self._closed = False
        try:
            self._create_if_missing()
            self._upgrade()
        except (OSError, apsw.Error) as error:
            self.close()
            raise self._explained(error) from error
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._closed = True
        while self._idle:
            self._idle.pop().close()

    def lock(self, name: str, timeout: float = -1) -> AbstractContextManager[object]:
        """A lock among all the processes that use this home."""
        from filelock import FileLock

        return FileLock(self.home / f"{name}.lock", timeout=timeout, mode=0o600)

    @contextmanager
    def connection(self) -> Iterator[apsw.Connection]:
        held: apsw.Connection | None = getattr(self._borrowed, "connection", None)
        if held is not None:
            yield held
            return
        if self._closed:
            raise StoreError("The store is closed.", "Open it again with Memories.open().")
        try:
            self._borrowed.connection = held = self._borrow()
            yield held
        except apsw.Error as error:
            raise self._explained(error) from error
        finally:
            self._borrowed.connection = None
            if held is not None and self._closed:
                held.close()
            elif held is not None:
                self._idle.append(held)

    def reading(self) -> AbstractContextManager[None]:
        """Several reads that see one state."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[None]:
        """All or nothing, and durable once it ends. Nested uses join the outer one."""
        return self._transaction("BEGIN IMMEDIATE")

    @property
    def in_transaction(self) -> bool:
        with self.connection() as connection:
            return connection.in_transaction

    def rows(self, sql: str, bindings: Bindings = ()) -> list[Row]:
        with self.connection() as connection:
            return connection.execute(sql, bindings).fetchall()

    def column(self, sql: str, bindings: Bindings = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, bindings)]

    def value(self, sql: str, bindings: Bindings = ()) -> Any:
        rows = self.rows(sql, bindings)
        return rows[0][0] if rows else None

    def run(self, sql: str, bindings: Bindings = ()) -> None:
        self.rows(sql, bindings)

    def run_many(self, sql: str, bindings: Iterable[Bindings]) -> None:
        with self.connection() as connection:
            connection.executemany(sql, bindings).fetchall()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self.connection() as connection:
            if connection.in_transaction:
                yield
                return
            connection.execute(begin)
            try:
                yield
                connection.execute("COMMIT")
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")

    def _borrow(self) -> apsw.Connection:
        try:
            return self._idle.pop()
        except IndexError:
            return _connect(self.path)

    def _create_if_missing(self) -> None:
        if self.path.exists():
            return
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(self.home.iterdir()):
            self.home.chmod(0o700)
        with self.lock("store"):
            if self.path.exists():
                return
            # Built aside, so that no process ever opens half a store.
            unfinished = self.path.with_suffix(".new")
            unfinished.unlink(missing_ok=True)
            unfinished.touch(mode=0o600)
            with closing(_connect(unfinished)) as connection:
                migrate(connection)
                connection.pragma("journal_mode", "wal")
            unfinished.replace(self.path)

    def _upgrade(self) -> None:
        version = self.value("PRAGMA user_version")
        if version == 0:
            raise self._explained(apsw.NotADBError("it holds no memories table"))
        if version > len(MIGRATIONS):
            raise StoreError(
                f"The store {self.path} was written by a newer Hitherto.",
                "Update Hitherto. The store has not been touched.",
            )
        if version < len(MIGRATIONS):
            with self.lock("store"), self.connection() as connection:
                migrate(connection)

    def _explained(self, error: Exception) -> StoreError:
        match error:
            case apsw.CorruptError() | apsw.NotADBError():
                return StoreError(
                    f"The store {self.path} is damaged ({error}).",
                    "It has been left as it is. Run `hitherto doctor` to restore a snapshot.",
                )
            case apsw.BusyError() | apsw.LockedError():
                return StoreError(
                    "Another program is keeping the store busy.", "Let it finish or close it, then try again."
                )
            case apsw.FullError():
                return StoreError(
                    f"The disk that holds {self.home} is full.",
                    "Free some space and try again. What was saved before is safe.",
                )
        return StoreError(
            f"The store in {self.home} cannot be used ({error}).",
            "Check that it is a folder that you may write to and that its disk has room. "
            "What was saved before is safe.",
        )


def _connect(path: Path) -> apsw.Connection:
    connection = apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READWRITE, statementcachesize=256)
    connection.set_busy_handler(_wait_for_turn)
    connection.enable_load_extension(True)
    connection.load_extension(_vector_extension())
    connection.enable_load_extension(False)
    connection.execute(
        "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"
        "PRAGMA cache_size = -24000; PRAGMA journal_size_limit = 16000000"
    ).fetchall()
    return connection


def _wait_for_turn(attempts: int) -> bool:
    # SQLite's own back-off grows to 100 ms, and would starve beside a long import.
    time.sleep(_BUSY_PAUSE)
    return attempts < _BUSY_SECONDS / _BUSY_PAUSE


def _vector_extension() -> str:
    # Importing sqlite_vec would import numpy, which doubles the start-up of simple commands.
    spec = find_spec("sqlite_vec")
    assert spec is not None and spec.origin is not None
    return str(Path(spec.origin).with_name("vec0"))
