"""The store's SQLite file: creating and upgrading it, statements and transactions."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import apsw
import orjson

from hitherto.errors import StoreError
from hitherto.store import files, snapshots
from hitherto.store.connections import created, opened
from hitherto.store.failures import DamagedStoreError, KeyMissingError, explained, explaining
from hitherto.store.keys import Key, label_of
from hitherto.store.migrations import MIGRATIONS, migrate
from hitherto.store.pool import Pool, alone

Bindings = Sequence[Any] | Mapping[str, Any]
Row = tuple[Any, ...]


class Database:
    """Shared by threads. Each borrows a connection, so no read waits for a write."""

    def __init__(self, home: Path, likely_key: Key | None = None) -> None:
        self.home = home
        self.path = home / files.STORE
        self._borrowed = threading.local()
        self._closed = False
        with explaining(self.path):
            create_if_missing(home, None)
            files.sweep(home)
            self._pool = Pool(home, likely_key)
            try:
                self._upgrade()
            except BaseException as error:
                self.close()
                # An encrypted store is under the same key as its snapshots, unless its label is garbled.
                if isinstance(error, KeyMissingError) and snapshots.labels(home) - {label_of(self.path)}:
                    raise DamagedStoreError(self.path) from error
                raise

    def close(self) -> None:
        self._closed = True
        self._pool.close()

    @property
    def key(self) -> Key | None:
        with self.connection():
            return self._pool.key

    def lock(self, name: str, timeout: float = -1) -> AbstractContextManager[object]:
        """A lock among all the processes that use this home."""
        return files.lock(self.home, name, timeout)

    @contextmanager
    def connection(self) -> Iterator[apsw.Connection]:
        held: apsw.Connection | None = getattr(self._borrowed, "connection", None)
        if held is not None:
            yield held
            return
        if self._closed:
            raise StoreError("The store is closed.", "Open it again with Memories.open().")
        try:
            self._borrowed.connection = held = self._pool.take()
            yield held
        except apsw.Error as error:
            raise explained(error, self.path) from error
        finally:
            self._borrowed.connection = None
            if held is not None:
                self._pool.give_back(held)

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

    @property
    def is_writing(self) -> bool:
        with self.connection() as connection:
            return connection.txn_state() == apsw.SQLITE_TXN_WRITE

    def once_committed(self, work: Callable[[], None]) -> None:
        """At once, or else when this thread's transaction has been committed."""
        if self.in_transaction:
            self._borrowed.afterwards.append(work)
        else:
            work()

    def rows(self, sql: str, bindings: Bindings = ()) -> list[Row]:
        connection: apsw.Connection | None = getattr(self._borrowed, "connection", None)
        if connection is None:
            with self.connection():
                return self.rows(sql, bindings)
        try:
            return connection.execute(sql, bindings).fetchall()
        except UnicodeDecodeError as error:
            raise DamagedStoreError(self.path) from error

    def column(self, sql: str, bindings: Bindings = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, bindings)]

    def numbers(self, sql: str, bindings: Bindings = ()) -> list[int]:
        """A column named `n`, in its order. As one value it crosses into Python much faster than in rows."""
        found: list[int] = orjson.loads(self.value(f"SELECT json_group_array(n) FROM ({sql})", bindings))
        return found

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
            afterwards: list[Callable[[], None]] = []
            self._borrowed.afterwards = afterwards
            connection.execute(begin)
            try:
                yield
                connection.execute("COMMIT")
            finally:
                if connection.in_transaction:
                    connection.execute("ROLLBACK")
        for work in afterwards:
            work()

    def _upgrade(self) -> None:
        if self.value("PRAGMA user_version") == len(MIGRATIONS):
            return
        key = self.key
        # Alone, so that an older Hitherto that is still running connects anew and finds the store too new.
        with files.workshop(self.home) as workshop, alone(self.home), opened(self.path, key) as connection:
            if connection.pragma("user_version") < len(MIGRATIONS):
                snapshots.write(workshop, snapshots.contents_of(connection), "migration", key)
                migrate(connection)


def create_if_missing(home: Path, key: Key | None) -> None:
    path = home / files.STORE
    if path.exists():
        return
    files.make_home(home)
    with files.workshop(home) as workshop:
        if path.exists():
            return
        if snapshots.listed(home):  # An empty store would hide the loss, and push the snapshots out.
            raise DamagedStoreError(path, "missing, though there are snapshots of it")
        with created(workshop / files.STORE, key) as connection:
            migrate(connection)
            connection.pragma("journal_mode", "wal")
        files.remove_database(path)
        files.put_in_place(workshop / files.STORE, path)
