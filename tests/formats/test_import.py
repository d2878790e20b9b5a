import pytest

from hitherto.errors import CancelledError, InvalidInputError
from hitherto.formats import importer
from hitherto.formats.summary import describe
from hitherto.model import Filter, State
from tests.formats.samples import archive, chatgpt_export, day, held, write

CHATS = [
    ("I use Postgres. Can you write me a query?", day(2022)),
    ("Can you make that shorter", day(2022, 2)),
    ("I am allergic to peanuts", day(2023)),
    ("I migrated to ClickHouse", day(2024)),
]
FACTS = ["I am allergic to peanuts", "I migrated to ClickHouse"]


def test_a_preview_writes_nothing(store, tmp_path):
    preview = store.preview_import(chatgpt_export(tmp_path / "export.zip", *CHATS))
    assert [each.statement.text for each in preview.new] == ["I use Postgres", *FACTS]
    assert describe(preview) == [
        "Source: ChatGPT, 4 messages of yours.",
        "3 new statements, dated 1 Jan 2022 to 1 Jan 2024.",
    ]
    assert store.revision() == 0


def test_chat_facts_wait_and_end_nothing_until_approved(store, tmp_path):
    store.remember("I use MySQL", written_at=day(2021))
    path = chatgpt_export(tmp_path / "export.zip", *CHATS)
    report = store.import_file(path)
    assert (report.added, report.pending, report.replaced) == (3, 3, 0)
    assert held(store) == ["I use MySQL"]
    assert store.import_file(path, approve=True).approved == 3
    assert not held(store, State.PENDING)
    assert {"I migrated to ClickHouse"} <= set(held(store))
    assert "I use Postgres" in held(store, State.PAST)


def test_years_of_chats_become_a_timeline(store, tmp_path):
    report = store.import_file(chatgpt_export(tmp_path / "export.zip", *CHATS), approve=True)
    assert (report.added, report.replaced) == (3, 1)
    [old] = store.find(Filter(states=[State.PAST]))
    assert (old.text, old.valid_from, old.valid_to) == ("I use Postgres", day(2022), day(2024))
    assert old.source.client == "ChatGPT import"


def test_an_old_chat_never_replaces_a_newer_fact(store, tmp_path):
    store.remember("I live in Oslo")
    path = chatgpt_export(tmp_path / "export.zip", ("I moved to Porto last week", day(2023, 5, 20)))
    store.import_file(path, approve=True)
    assert held(store) == ["I live in Oslo"]
    [porto] = store.find(Filter(states=[State.PAST]))
    assert (porto.valid_from.year, porto.valid_from.month) == (2023, 5)


@pytest.mark.parametrize("approve", [True, False])
def test_going_back_survives_the_inbox(store, tmp_path, approve):
    said = [("I live in Oslo", day(2022)), ("I moved to Porto", day(2023)), ("I live in Oslo", day(2024))]
    store.import_file(chatgpt_export(tmp_path / "export.zip", *said), approve=approve)
    if not approve:
        store.approve(store.find_ids(Filter(states=[State.PENDING])))
    assert held(store) == ["I live in Oslo"]


@pytest.mark.parametrize("approve", [True, False])
def test_a_later_export_adds_only_what_is_new(store, tmp_path, approve):
    first = chatgpt_export(tmp_path / "first.zip", *CHATS)
    store.import_file(first, approve=approve)
    before = store.revision()
    assert store.import_file(first, approve=approve).known == 3
    assert store.revision() == before
    later = chatgpt_export(tmp_path / "later.zip", *CHATS, ("I have a cat named Miso", day(2025)))
    report = store.import_file(later, approve=approve)
    assert (report.added, report.known) == (1, 3)


def test_importing_a_list_again_revives_nothing(store, tmp_path):
    text = "I live in Oslo\nI have a cat\nI play the cello\nI am a nurse"
    store.import_file(write(tmp_path / "list.txt", text))
    ids = {memory.text: memory.id for memory in store.current()}
    store.retract(ids["I have a cat"])
    store.edit(ids["I am a nurse"], "I am a midwife")
    store.remember("I live in Porto", replaces=ids["I live in Oslo"])
    assert store.import_file(write(tmp_path / "again.txt", text)).added == 0
    assert held(store) == ["I am a midwife", "I live in Porto", "I play the cello"]
    assert not held(store, State.PENDING)


def test_an_erased_fact_stays_out_unless_asked_for(store, tmp_path):
    path = chatgpt_export(tmp_path / "export.zip", CHATS[2])
    store.import_file(path, approve=True)
    store.erase_all()
    assert (store.import_file(path, approve=True).erased, held(store)) == (1, [])
    assert store.import_file(path, approve=True, restore_erased=True).restored == 1
    assert held(store) == ["I am allergic to peanuts"]


def test_cancel_resume_and_undo_as_a_whole(store, tmp_path, monkeypatch):
    def stop_after_one(done, total):
        if done == 1:
            raise CancelledError

    monkeypatch.setattr(importer, "JUDGED_AT_ONCE", 1)
    store.remember("I use Postgres", written_at=day(2021))
    path = chatgpt_export(tmp_path / "export.zip", *CHATS[1:])
    first = store.import_file(store.preview_import(path), approve=True, progress=stop_after_one)
    assert (first.cancelled, first.added) == (True, 1)
    second = store.import_file(path, approve=True)
    assert (second.action, second.added, held(store)) == (first.action, 1, FACTS)
    store.undo(second.action)
    assert held(store) == ["I use Postgres"]
    third = store.import_file(path, approve=True)
    assert (third.action != first.action, held(store)) == (True, FACTS)


def test_bad_records_and_credentials_are_reported_and_the_rest_goes_in(store, tmp_path):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    rows = [
        {"memory": "Likes tea"},
        {"memory": f"My token is {token}"},
        {"memory": "word " * 3000},
        {"memory": "Has a cat", "created_at": "2999-01-01"},
        {"memory": "Plays chess \ud83d"},
    ]
    report = store.import_file(write(tmp_path / "dump.json", rows))
    assert held(store) == ["Likes tea", "Plays chess"]
    assert (report.refused.count, report.unreadable.count) == (1, 2)
    assert "dump.json, record 2" in "\n".join(describe(report))
    assert token not in "\n".join(describe(report))


def test_no_line_of_a_private_key_is_stored(store, tmp_path):
    body = "\n".join(["MIIEvQ" + "abcd" * 14] * 3)
    key = f"-----BEGIN PRIVATE KEY-----\n{body}\nqrst==\n-----END PRIVATE KEY-----"
    report = store.import_file(
        write(tmp_path / "list.txt", f"I like tea\n{key}\nI have a cat"), verbatim=True
    )
    assert (held(store), report.refused.count) == (["I have a cat", "I like tea"], 1)


def test_verbatim_keeps_every_line_current(store, tmp_path):
    lines = ["- ok thanks", "I live in Oslo", "I live in Porto. It is warm."]
    path = write(tmp_path / "list.txt", "\r\n\r\n".join(lines).encode("utf-16"))
    assert store.import_file(path, verbatim=True).added == 3
    assert store.import_file(path, verbatim=True).added == 0
    assert held(store) == lines


def test_what_holds_nothing_is_refused_with_its_cause(store, tmp_path):
    for path, cause in [
        (tmp_path / "missing", "no file or folder"),
        (write(tmp_path / "empty.txt", ""), "holds nothing"),
        (archive(tmp_path / "letter.docx", {"word/document.xml": "<w/>"}), "Hitherto reads ChatGPT"),
        (write(tmp_path / "manifest-1.json", {"data_files": []}), "only links"),
        (write(tmp_path / "conversations.json", '[{"mapping": {'), "cut short"),
    ]:
        with pytest.raises(InvalidInputError, match=cause):
            store.import_file(path)
    assert store.revision() == 0
