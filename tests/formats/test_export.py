import csv
import json
import os
import shutil
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hitherto.errors import HithertoError, InvalidInputError
from hitherto.formats import backup
from hitherto.model import EVERYTHING, READABLE, Filter, Relation, State, Statement
from hitherto.models.model_files import DEFAULT_MODEL, folder_of
from tests.formats.samples import day, held, write

TRICKY = [
    "=1+1",
    "'=kept",
    "<img src=x> **not** [bold](x) <!-- \\",
    "Office in Đà Nẵng 東京 🎉",
    "One\n# Two\n```",
]


def save(memories, text, year=2024, **fields):
    return memories.store_verbatim([Statement(text, day(year), **fields)])[0].memory.id


def chain(memories, *texts):
    ids = [save(memories, text, 2020 + number) for number, text in enumerate(texts)]
    for old, new in pairwise(ids):
        memories.link(old, new, Relation.REPLACES)
    return ids


def exported(memories, path, **options):
    memories.export(path, **options)
    return path


@pytest.fixture
def other_model(memories, tmp_path):
    """The default network behind a shuffled vocabulary: a real model whose vectors are quite different."""
    memories.embedder.load()
    folder = shutil.copytree(folder_of(DEFAULT_MODEL), tmp_path / "model")
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    vocabulary = tokenizer["model"]["vocab"]
    words = list(vocabulary)[1000:]
    vocabulary.update(zip(words, [vocabulary[word] for word in reversed(words)], strict=True))
    write(folder / "tokenizer.json", tokenizer)
    return folder


WORDS = st.sampled_from(TRICKY) | st.text(min_size=1, max_size=12)
VERBS = ["add"] * 3 + ["replace", "merge", "edit", "pin", "retract", "erase", "undo"]
STEPS = st.tuples(st.sampled_from(VERBS), st.integers(0, 9), st.integers(0, 9), WORDS)


def act(memories, ids, verb, one, other, text):
    if verb == "add" or not ids:
        ids.append(save(memories, text, 2015 + one, pending=other == 9, space="work" if other == 8 else None))
    elif verb in ("replace", "merge"):
        relation = Relation.REPLACES if verb == "replace" else Relation.SAME
        memories.link(ids[one % len(ids)], ids[other % len(ids)], relation)
    elif verb == "undo":
        memories.undo()
    else:
        getattr(memories, verb)(ids[one % len(ids)], *[text] * (verb == "edit"))


@settings(max_examples=10)
@given(steps=st.lists(STEPS, min_size=8, max_size=20))
def test_export_then_import_is_the_identity(new_store, other_model, tmp_path, steps):
    source, copy, ids = new_store(), new_store(), []
    copy.embedder.choose(str(other_model))
    for step in steps:
        with suppress(HithertoError):
            act(source, ids, *step)
    path = exported(source, tmp_path / "backup.jsonl")
    assert not copy.import_file(path).unreadable.count
    assert copy.find(EVERYTHING) == source.find(EVERYTHING)
    assert exported(copy, tmp_path / "copy.jsonl").read_bytes() == path.read_bytes()
    assert copy.import_file(path).changes == 0
    copy.catch_up()
    assert (copy.backlog(), list(copy.current())) == (0, list(source.current()))
    source.release_models()
    copy.release_models()


def test_erased_memories_come_back_only_when_asked_and_under_new_ids(memories, tmp_path):
    oslo, porto = chain(memories, "I live in Oslo", "I live in Porto")
    memories.edit(porto, "I live in Oporto")
    path = exported(memories, tmp_path / "backup.jsonl")
    memories.link(porto, save(memories, "I live in Lima", 2025), Relation.REPLACES)
    memories.erase(porto)
    assert memories.import_file(path).erased == 1
    assert held(memories, State.PAST) == ["I live in Oslo"]
    assert memories.import_file(path, restore_erased=True).restored == 1
    assert (held(memories), held(memories, State.PAST)) == (
        ["I live in Lima"],
        ["I live in Oporto", "I live in Oslo"],
    )
    assert memories.get(porto).erased
    assert memories.get(oslo).valid_to == day(2021)
    again = memories.import_file(path, restore_erased=True)
    assert (again.added, again.restored) == (0, 0)


def test_a_restore_is_undone_as_a_whole_and_can_be_done_again(memories, new_store, tmp_path):
    chain(memories, "I live in Oslo", "I live in Porto")
    path, copy = exported(memories, tmp_path / "backup.jsonl"), new_store()
    copy.undo(copy.import_file(path).action)
    assert not copy.find(Filter(states=(State.CURRENT, State.PAST)))
    copy.import_file(path)
    assert (held(copy), held(copy, State.PAST)) == (["I live in Porto"], ["I live in Oslo"])


def test_a_preview_warns_of_what_a_backup_erases(memories, new_store, tmp_path):
    secret, copy = save(memories, "My locker code is zebra-42"), new_store()
    copy.import_file(exported(memories, tmp_path / "before.jsonl"))
    memories.erase(secret)
    path = exported(memories, tmp_path / "after.jsonl")
    assert "zebra" not in path.read_text()
    assert copy.preview_import(path).erases == 1


def test_damaged_cut_and_newer_backups(memories, new_store, tmp_path):
    save(memories, "I like tea"), save(memories, "I have a cat")
    header, tea, cat, end = exported(memories, tmp_path / "backup.jsonl").read_text().splitlines()
    for lines, problem in [([header, tea[:50], cat, end], "not valid"), ([header, cat], "incomplete")]:
        copy = new_store()
        [reason] = copy.import_file(write(tmp_path / "bad.jsonl", "\n".join(lines))).unreadable
        assert (problem in reason.reason, held(copy)) == (True, ["I have a cat"])
    newer = json.dumps({"format": "hitherto", "version": backup.VERSION + 1})
    with pytest.raises(InvalidInputError, match="Update Hitherto"):
        memories.import_file(write(tmp_path / "newer.jsonl", f"{newer}\n{tea}"))


def test_a_filtered_backup_leaks_nothing_and_revives_nothing(memories, new_store, tmp_path):
    oslo, porto = chain(memories, "I live in Oslo", "I live in Porto")
    save(memories, "Billing uses Redis", space="work")
    copy = new_store()
    copy.import_file(exported(memories, tmp_path / "old.jsonl", only=Filter(READABLE, ids=[oslo])))
    assert held(copy) == ["I live in Porto"]
    memories.update(oslo, category="work"), memories.update(porto, category="health")
    text = exported(memories, tmp_path / "work.jsonl", only=Filter(READABLE, categories=["work"])).read_text()
    assert "I live" not in text


@pytest.mark.parametrize("name", ["out.csv", "out.md", "out.txt"])
def test_readable_exports_keep_text_as_text_and_revive_nothing(memories, new_store, tmp_path, name):
    chain(memories, "I live in Oslo", "I live in Porto")
    memories.retract(save(memories, "I have a cat"))
    save(memories, "I might be a nurse", pending=True)
    for text in TRICKY[:2] + TRICKY[3:] + TRICKY[2:3] * (name != "out.txt"):
        save(memories, text)
    copy = new_store()
    copy.import_file(exported(memories, tmp_path / name))
    assert [text.split() for text in held(copy)] == [text.split() for text in held(memories)]


def test_no_cell_is_a_formula(memories, tmp_path):
    for text in ("=1+1", "+1", "-1", "@SUM(A1)", "＝1"):
        save(memories, text, topic="=cmd", space="@work")
    with exported(memories, tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.reader(stream))
    assert len(rows) == 6
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@＝"))]


def test_markdown_shows_history_under_each_fact(memories, tmp_path):
    memories.pin(chain(memories, "I use Vim", "I use <Zed>")[1])
    assert exported(memories, tmp_path / "out.md").read_text() == (
        "# Memories\n\n## Pinned\n\n- [2021-01-01] I use \\<Zed\\>\n"
        "  - ~~[2020-01-01] I use Vim~~ until 2021-01-01\n"
    )


def test_a_failed_export_leaves_the_old_file_and_a_finished_one_is_private(memories, tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = write(tmp_path / "out" / "backup.jsonl", "old")
    with monkeypatch.context() as patch, pytest.raises(InvalidInputError, match="No space"):
        patch.setattr(os, "fsync", disk_full)
        memories.export(path)
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]
    memories.export(path)
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0
