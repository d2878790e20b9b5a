"""The store's format versions. Once released, a migration is never edited: append another."""

from collections.abc import Callable

import apsw

_LOG = """
CREATE TABLE changes (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE, stamp INTEGER NOT NULL, device TEXT NOT NULL, rank INTEGER NOT NULL,
    author TEXT NOT NULL, action TEXT NOT NULL, kind TEXT NOT NULL, target TEXT NOT NULL, body TEXT NOT NULL,
    owner TEXT NOT NULL,    -- the memory, pair or setting that it belongs to
    local INTEGER NOT NULL  -- written here, not received
);
CREATE INDEX changes_by_owner ON changes (owner);
CREATE INDEX changes_by_stamp ON changes (stamp);
CREATE INDEX changes_by_action ON changes (action);
"""

_DERIVED = """
CREATE TABLE memories (
    n INTEGER PRIMARY KEY,  -- the seq of its add
    id TEXT NOT NULL UNIQUE, text TEXT NOT NULL, digest INTEGER, stamp INTEGER NOT NULL,
    text_stamp INTEGER NOT NULL, written_at INTEGER NOT NULL, valid_from INTEGER NOT NULL,
    event_at INTEGER, expires_at INTEGER, status TEXT NOT NULL, undone INTEGER NOT NULL,
    erased INTEGER NOT NULL, pinned INTEGER NOT NULL, space TEXT NOT NULL, category TEXT, topic TEXT,
    subject TEXT NOT NULL, entities TEXT NOT NULL, kinds TEXT NOT NULL, client TEXT NOT NULL,
    conversation TEXT NOT NULL, device TEXT NOT NULL, quote TEXT NOT NULL, local INTEGER NOT NULL,
    times_said INTEGER NOT NULL, last_said_at INTEGER NOT NULL, chain TEXT NOT NULL,
    aliases TEXT NOT NULL, valid_to INTEGER, replaced_by TEXT, merged_into TEXT
);
CREATE INDEX memories_by_digest ON memories (digest);
CREATE INDEX memories_by_date ON memories (valid_from, written_at, stamp);
CREATE INDEX memories_by_chain ON memories (chain) WHERE chain <> id;
CREATE INDEX memories_by_successor ON memories (replaced_by) WHERE replaced_by IS NOT NULL;
CREATE INDEX memories_written_here ON memories (stamp) WHERE local;
CREATE INDEX memories_pending ON memories (valid_from) WHERE status = 'pending';
CREATE INDEX memories_pinned ON memories (valid_from) WHERE pinned;
CREATE INDEX memories_by_event ON memories (event_at) WHERE event_at IS NOT NULL;
CREATE INDEX memories_by_shelf ON memories (coalesce(category, '') || char(10) || space, last_said_at);
CREATE INDEX memories_with_aliases ON memories (aliases) WHERE aliases <> '';
CREATE INDEX memories_repeated ON memories (times_said) WHERE times_said > 1;

CREATE VIRTUAL TABLE keywords USING fts5 (text, labels, tokenize = 'porter unicode61 remove_diacritics 2');
INSERT INTO keywords (keywords, rank) VALUES ('secure-delete', 1);

CREATE TABLE tags (tag TEXT NOT NULL, n INTEGER NOT NULL, PRIMARY KEY (tag, n)) WITHOUT ROWID;
CREATE TABLE repeats (id TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (id, at)) WITHOUT ROWID;
CREATE TABLE links (
    a TEXT NOT NULL, b TEXT NOT NULL, relation TEXT NOT NULL, reason TEXT NOT NULL, change TEXT NOT NULL,
    PRIMARY KEY (a, b)
) WITHOUT ROWID;
CREATE INDEX links_by_b ON links (b);
CREATE INDEX links_proposed ON links (change) WHERE relation = 'proposed';
CREATE TABLE disputes (
    owner TEXT NOT NULL, change TEXT NOT NULL, field TEXT NOT NULL, PRIMARY KEY (owner, change, field)
) WITHOUT ROWID;
CREATE TABLE erased (target TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE shared_settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE devices (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, last_change INTEGER NOT NULL, last_add INTEGER NOT NULL
) WITHOUT ROWID;
"""

_THIS_DEVICE = """
CREATE TABLE local_settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE vectors (n INTEGER PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE vector_bits (n INTEGER PRIMARY KEY, bits BLOB NOT NULL);
CREATE TABLE vector_edition (id TEXT NOT NULL);
CREATE TABLE unembedded (n INTEGER PRIMARY KEY);
CREATE TABLE unjudged (n INTEGER PRIMARY KEY, only_unmet INTEGER NOT NULL);
CREATE TABLE refusals (
    id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, client TEXT NOT NULL, reason TEXT NOT NULL,
    text TEXT NOT NULL, space TEXT NOT NULL, written_at INTEGER NOT NULL, digest INTEGER NOT NULL UNIQUE
);
CREATE INDEX refusals_by_time ON refusals (at);
CREATE TABLE reads (at INTEGER NOT NULL, client TEXT NOT NULL, id TEXT NOT NULL);
CREATE INDEX reads_by_memory ON reads (id);
CREATE INDEX reads_by_time ON reads (at);
-- A restored backup's changes keep their own actions, so undoing the import needs this list.
CREATE TABLE imported (
    action TEXT NOT NULL, change TEXT NOT NULL, PRIMARY KEY (action, change)
) WITHOUT ROWID;
CREATE INDEX imported_by_change ON imported (change);
CREATE TABLE prose (scope TEXT PRIMARY KEY, text TEXT NOT NULL, at INTEGER NOT NULL);
CREATE TABLE prose_sources (
    id TEXT NOT NULL, scope TEXT NOT NULL, text_stamp INTEGER NOT NULL, PRIMARY KEY (id, scope)
) WITHOUT ROWID;
"""

_SYNC = """
CREATE TABLE sync_packs (
    n INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, size INTEGER NOT NULL, modified_ns INTEGER NOT NULL,
    digest TEXT NOT NULL, json_bytes INTEGER NOT NULL, changes INTEGER NOT NULL,
    missing_since REAL, erased_since REAL, erased_here INTEGER NOT NULL, replaced INTEGER NOT NULL
);
CREATE TABLE sync_holds (
    seq INTEGER NOT NULL, pack INTEGER NOT NULL, with_content INTEGER NOT NULL, PRIMARY KEY (pack, seq)
) WITHOUT ROWID;
CREATE INDEX sync_holds_by_change ON sync_holds (seq, with_content);
CREATE TABLE sync_marks (
    published INTEGER NOT NULL,  -- some pack holds each change up to this seq
    erasures INTEGER NOT NULL    -- how many targets were erased when the packs were last checked
);
INSERT INTO sync_marks VALUES (0, 0);
"""


def _first_format(connection: apsw.Connection) -> None:
    connection.execute(_LOG + _DERIVED + _THIS_DEVICE + _SYNC)


MIGRATIONS: list[Callable[[apsw.Connection], None]] = [_first_format]


def migrate(connection: apsw.Connection) -> None:
    """Bring the store to the latest format. The caller holds the store lock."""
    done = connection.pragma("user_version")
    for version, migration in enumerate(MIGRATIONS[done:], start=done + 1):
        with connection:
            migration(connection)
            connection.pragma("user_version", version)
