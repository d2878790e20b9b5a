"""Erased words are in no file of the home."""

import random
import re
from collections import Counter

import apsw
import numpy as np
import pytest

from hitherto import Memories
from hitherto.errors import StoreError
from hitherto.model import Relation, Source
from hitherto.store import connections, encryption, restore, scrub, snapshots, vectors
from hitherto.store.draft import Draft
from hitherto.write import erasure
from hitherto_sync import Sync
from tests.vault.homes import PASSPHRASE, all_bytes, fill, overwrite, rare_word, texts, write

# The keyword index leaves out what a word shares with the one before, so words are known by their ends.
_END = 8


def grown_store(memories, count):
    """Written in small steps, so that pages have split. Returns each fact's words, of every kind."""
    words = {}
    db, chance = memories.parts.db, np.random.default_rng(0)
    for _ in range(count // 20):
        with db.writing():
            for _ in range(10):
                text, revision, wording, quote, topic, *entities = own = [rare_word() for _ in range(12)]
                # Words that differ only at the end go whole into the keyword index's own index.
                forms = " ".join(revision + ending for ending in ("", "b", "c", "k"))
                source = Source(quote=f"As I said, {quote}")
                (fact,) = write(memories, f"I know {text}", entities=entities, topic=topic, source=source)
                (twin,) = write(memories, f"I have met {wording}")
                draft = Draft(memories.log, memories.caller.author)
                draft.link(fact, twin, Relation.SAME, "person_said")
                (add, *_) = memories.log.of_owners([fact])[fact]
                draft.repeat_revision({**add, "body": add["body"] | {"text": f"I knew {forms}"}}, [add["id"]])
                draft.commit()
                words[fact] = own
            vectors.save(db, [(*each, chance.normal(size=384)) for each in vectors.missing(db, 99)])
    return words


def vectors_of(memories, ids):
    db = memories.parts.db
    numbers = [db.value("SELECT n FROM memories WHERE id = ?", (each,)) for each in ids]
    forms = ("SELECT vector FROM vectors WHERE n = ?", "SELECT bits FROM vector_bits WHERE n = ?")
    return [db.value(form, (n,))[:24] for n in numbers for form in forms]


def traces(home, words):
    held = all_bytes(home)
    ends = {run[i : i + _END] for run in re.findall(rb"[b-z]{8,}", held) for i in range(len(run) - _END + 1)}
    return [word for word in words if word[-_END:].encode() in ends]


def index_traces(memories):
    """Beginnings of words in the keyword index's own index, that no word in it has any more."""
    db = memories.parts.db
    held = " " + " ".join(db.column("SELECT lower(text || ' ' || labels) FROM keywords"))
    return [
        term for term in db.column("SELECT term FROM keywords_idx") if f" {term[1:].decode()}" not in held
    ]


def test_in_a_grown_store_with_snapshots(memories, home, monkeypatch):
    words = grown_store(memories, 3000)
    snapshots.take(memories.parts.db)
    doomed = list(words)[::3]
    erased_words = [word for fact in doomed for word in words[fact]]
    erased_vectors = vectors_of(memories, doomed[:100])
    assert len(traces(home, erased_words)) == len(erased_words)
    assert sum(map(all_bytes(home).__contains__, erased_vectors)) > 190  # A few lie across two pages.

    with monkeypatch.context() as scope:
        scope.setattr(erasure, "scrub_if_due", lambda db: None)
        memories.erase(doomed)
    assert index_traces(memories)  # SQLite's secure deletes are not enough.

    memories.do_chores()
    assert traces(home, erased_words) == []
    assert index_traces(memories) == []
    assert not any(map(all_bytes(home).__contains__, erased_vectors))

    # The keyword index is one segment now, which FTS5 by itself sees no need to merge.
    second = list(words)[1::3]
    memories.erase(second)
    assert traces(home, [word for fact in second for word in words[fact]]) == []
    assert index_traces(memories) == []

    restore.restore(home, 1)
    assert memories.count() == len(words) - len(doomed) - len(second)


def test_a_snapshot_holds_each_word_once_so_blanking_it_in_place_is_enough(memories, home):
    chance = random.Random(0)
    sentences = [f"{rare_word()} {'and so on ' * chance.choice([0, 3, 30, 190])}" for _ in range(1500)]
    write(memories, *sentences)
    path = snapshots.take(memories.parts.db).path
    for _ in range(2):
        counts = Counter(re.findall(rb"zq[b-z]{12}", path.read_bytes()))
        assert len(counts) == len(sentences) and set(counts.values()) == {1}
        encryption.turn_on(home)
        encryption.turn_off(home)


def test_an_encrypted_home_holds_nothing_for_someone_with_the_key(memories, home):
    encryption.turn_on(home)
    (doomed,) = write(memories, "I keep axolotls")
    fill(memories, 20)
    snapshot = snapshots.take(memories.parts.db)
    memories.erase(doomed)
    for path in (home / "memories.db", snapshot.path):
        with connections.opened(path) as connection:
            pages = connection.serialize("main")
        assert b"I know zq" in pages and b"axolotl" not in pages


def test_an_erase_that_arrives_by_sync_reaches_snapshots(memories, home, tmp_path):
    with Memories.open(tmp_path / "other") as other:
        (doomed, _) = write(other, "I keep axolotls", "I like tea")
        Sync(other).init(tmp_path / "cloud", PASSPHRASE)
        Sync(memories).join(tmp_path / "cloud", PASSPHRASE)
        snapshots.take(memories.parts.db)
        assert b"axolotl" in all_bytes(home / "snapshots")
        other.erase(doomed)
        Sync(other).exchange()
    Sync(memories).exchange()
    assert b"axolotl" not in all_bytes(home)
    assert len(snapshots.listed(home)) == 1


def test_it_reaches_what_a_restore_set_aside(memories, home):
    fill(memories, 1)
    snapshots.take(memories.parts.db)
    write(memories, "I keep axolotls", "I like tea")
    write(memories, "I drink oolong", source=Source(quote="I keep axolotls and I drink oolong"))
    write(memories, "I use Fortran", space="work")
    replaced = restore.restore(home, 1).replaced

    memories.erase(write(memories, "I keep axolotls"))
    assert b"axolotl" not in all_bytes(home)
    memories.erase_all("work")
    assert b"Fortran" not in all_bytes(home)
    restore.restore(home, replaced.number)
    assert {"I like tea", "I drink oolong"} < texts(memories)
    restore.restore(home, 1)
    memories.erase_all()
    assert b"oolong" not in all_bytes(home)


@pytest.mark.parametrize(
    "remove", [lambda memories, ids: memories.erase(ids), lambda memories, _: memories.reset()]
)
def test_files_that_cannot_be_searched_go_whole(home, remove):
    with Memories.open(home) as memories:
        ids = write(memories, "I keep axolotls")
        first, _ = (snapshots.take(memories.parts.db) for _ in range(2))
    for path in (first.path, home / "memories.db"):
        overwrite(path, 0, b"rubbish")
    restore.restore(home)
    (home / "unfinished").mkdir()
    (home / "unfinished" / "memories.db").write_text("Left by a crash: I keep axolotls")
    with Memories.open(home) as memories:
        remove(memories, ids)
        assert b"axolotl" not in all_bytes(home)


def test_a_reader_that_holds_old_pages_is_reported_and_the_erase_finishes_later(home, monkeypatch):
    monkeypatch.setattr(connections, "_BUSY_SECONDS", 0.05)
    with Memories.open(home) as memories:
        ids = write(memories, "I keep axolotls")
        reader = apsw.Connection(str(home / "memories.db"))
        reader.execute("BEGIN; SELECT * FROM changes").fetchall()
        with pytest.raises(StoreError, match="not yet from the disk"):
            memories.erase(ids)
        reader.close()
        assert scrub.is_scrub_due(memories.parts.db)
        memories.do_chores()
        assert b"axolotl" not in all_bytes(home)
