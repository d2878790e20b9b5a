"""Going on with an import extracts only from what is left, and passes over nothing that the store lacks."""

import re

import pytest

from hitherto import Memories
from hitherto.errors import CancelledError
from hitherto.formats import importer, preview
from hitherto.store import restore
from tests.formats.samples import chatgpt_export, day, held

FACTS = ["I am allergic to peanuts", "I live in Cork", "My sister is called Maeve"]
CHATTER = ["Can you make that shorter", "Write a poem about rain"]
MESSAGES = [CHATTER[0], FACTS[0], CHATTER[1], *FACTS[1:]]


def export(tmp_path, messages=MESSAGES):
    return chatgpt_export(
        tmp_path / "export.zip", *((text, day(2020 + n)) for n, text in enumerate(messages))
    )


@pytest.fixture
def extracted(monkeypatch):
    """The messages that were extracted from."""
    texts, extract = [], Memories.extract

    def watched(self, messages):
        found = extract(self, messages)
        texts.extend(message.text for message in messages)
        return found

    monkeypatch.setattr(Memories, "extract", watched)
    return texts


@pytest.fixture
def stopped(memories, tmp_path, monkeypatch, extracted):
    """Imports up to the first fact, with the store's snapshot from before it."""

    def stop_after_one(done, total):
        if done == 1:
            raise CancelledError

    def run(approve=True):
        monkeypatch.setattr(importer, "JUDGED_AT_ONCE", 1)
        found = memories.preview_import(export(tmp_path))
        report = memories.import_file(found, approve=approve, progress=stop_after_one)
        assert report.cancelled
        extracted.clear()
        return report

    return run


@pytest.mark.parametrize("approved_at_first", [True, False])
def test_after_a_stop_while_saving(memories, tmp_path, extracted, stopped, approved_at_first):
    first = stopped(approved_at_first)
    # As whole words: the categories' vectors, in base64, may spell a short one by chance.
    assert not re.search(r"\b(?:peanuts|Cork|poem)\b", str(memories.settings.all_local()))
    second = memories.import_file(tmp_path / "export.zip", approve=True)
    assert sorted(extracted) == FACTS[1:]
    assert (second.action, second.known, second.added, held(memories)) == (first.action, 1, 2, FACTS)
    assert not [key for key in memories.settings.all_local() if key.startswith("import.")]


@pytest.mark.parametrize("at_once", [2, 256])
def test_after_a_stop_while_reading(memories, tmp_path, extracted, monkeypatch, at_once):
    def stop_at_the_last(done, total):
        if len(extracted) == len(MESSAGES) - 1:
            raise CancelledError

    monkeypatch.setattr(preview, "MESSAGES_AT_ONCE", at_once)
    path = export(tmp_path, [FACTS[0], *CHATTER, *FACTS[1:]])
    with pytest.raises(CancelledError):
        memories.import_file(path, progress=stop_at_the_last)
    extracted.clear()
    memories.import_file(path, approve=True)
    assert (sorted(extracted), held(memories)) == (FACTS, FACTS)


def test_what_was_undone_meanwhile_comes_again(memories, tmp_path, stopped):
    memories.undo(stopped().action)
    memories.import_file(tmp_path / "export.zip", approve=True)
    assert held(memories) == FACTS


def test_what_a_restore_took_away_comes_again(memories, home, tmp_path, stopped):
    number = memories.take_snapshot().number
    stopped()
    restore.restore(home, number)
    memories.import_file(tmp_path / "export.zip", approve=True)
    assert held(memories) == FACTS


def test_what_was_erased_meanwhile_is_reported_and_stays_out(memories, tmp_path, stopped):
    stopped()
    memories.erase(memories.find_ids())
    report = memories.import_file(tmp_path / "export.zip", approve=True)
    assert (report.erased, held(memories)) == (1, FACTS[1:])


def test_a_refused_fact_gets_another_turn(memories, tmp_path, stopped):
    memories.categories.edit("health", never_store=True)
    assert stopped().refused.count == 1
    memories.categories.edit("health", never_store=False)
    memories.import_file(tmp_path / "export.zip", approve=True)
    assert held(memories) == FACTS


def test_another_file_under_the_same_name_is_read_whole(memories, tmp_path, stopped):
    stopped()
    memories.import_file(export(tmp_path, ["I play the cello", *MESSAGES[1:]]), approve=True)
    assert sorted(held(memories)) == sorted(["I play the cello", *FACTS])


def test_another_space_gets_everything(memories, tmp_path, stopped):
    stopped()
    assert len(memories.preview_import(tmp_path / "export.zip", space="side").new) == len(FACTS)
