import json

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


def test_a_preview_writes_nothing(memories, tmp_path):
    preview = memories.preview_import(chatgpt_export(tmp_path / "export.zip", *CHATS))
    assert [each.statement.text for each in preview.new] == ["I use Postgres", *FACTS]
    assert describe(preview) == [
        "Source: ChatGPT, 4 messages of yours.",
        "3 new statements, dated 1 Jan 2022 to 1 Jan 2024.",
    ]
    assert memories.revision() == 0


def test_chat_facts_wait_and_end_nothing_until_approved(memories, tmp_path):
    memories.remember("I am not allergic to peanuts", written_at=day(2021))
    path = chatgpt_export(tmp_path / "export.zip", *CHATS)
    report = memories.import_file(path)
    assert (report.added, report.pending, report.replaced) == (3, 3, 0)
    assert held(memories) == ["I am not allergic to peanuts"]
    assert memories.import_file(path, approve=True).approved == 3
    assert not held(memories, State.PENDING)
    assert {"I migrated to ClickHouse"} <= set(held(memories))
    assert set(held(memories, State.PAST)) == {"I use Postgres", "I am not allergic to peanuts"}


def test_approving_an_import_does_not_revive_a_retracted_fact(memories, tmp_path):
    memories.retract(memories.remember(CHATS[2][0], written_at=day(2020)).memory.id)
    path = chatgpt_export(tmp_path / "export.zip", CHATS[2])
    for _ in range(2):
        memories.import_file(path, approve=True)
        assert (held(memories), held(memories, State.PENDING)) == ([], [CHATS[2][0]])


def test_years_of_chats_become_a_timeline(memories, tmp_path):
    report = memories.import_file(chatgpt_export(tmp_path / "export.zip", *CHATS), approve=True)
    assert (report.added, report.replaced) == (3, 1)
    [old] = memories.find(Filter(states=[State.PAST]))
    assert (old.text, old.valid_from, old.valid_to) == ("I use Postgres", day(2022), day(2024))
    assert old.source.client == "ChatGPT import"


def test_an_old_chat_never_replaces_a_newer_fact(memories, tmp_path):
    memories.remember("I live in Oslo")
    path = chatgpt_export(tmp_path / "export.zip", ("I moved to Porto last week", day(2023, 5, 20)))
    memories.import_file(path, approve=True)
    assert held(memories) == ["I live in Oslo"]
    [porto] = memories.find(Filter(states=[State.PAST]))
    assert (porto.valid_from.year, porto.valid_from.month) == (2023, 5)


@pytest.mark.parametrize("approve", [True, False])
def test_going_back_survives_the_inbox(memories, tmp_path, approve):
    said = [("I live in Oslo", day(2022)), ("I moved to Porto", day(2023)), ("I live in Oslo", day(2024))]
    memories.import_file(chatgpt_export(tmp_path / "export.zip", *said), approve=approve)
    if not approve:
        memories.approve(memories.find_ids(Filter(states=[State.PENDING])))
    assert held(memories) == ["I live in Oslo"]


@pytest.mark.parametrize("approve", [True, False])
def test_a_later_export_adds_only_what_is_new(memories, tmp_path, approve):
    first = chatgpt_export(tmp_path / "first.zip", *CHATS)
    memories.import_file(first, approve=approve)
    before = memories.revision()
    assert memories.import_file(first, approve=approve).known == 3
    assert memories.revision() == before
    later = chatgpt_export(tmp_path / "later.zip", *CHATS, ("I have a cat named Miso", day(2025)))
    report = memories.import_file(later, approve=approve)
    assert (report.added, report.known) == (1, 3)


def test_importing_a_list_again_revives_nothing(memories, tmp_path):
    text = "I live in Oslo\nI have a cat\nI play the cello\nI am a nurse"
    memories.import_file(write(tmp_path / "list.txt", text))
    ids = {memory.text: memory.id for memory in memories.current()}
    memories.retract(ids["I have a cat"])
    memories.edit(ids["I am a nurse"], "I am a midwife")
    memories.remember("I live in Porto", replaces=ids["I live in Oslo"])
    assert memories.import_file(write(tmp_path / "again.txt", text)).added == 0
    assert held(memories) == ["I am a midwife", "I live in Porto", "I play the cello"]
    assert not held(memories, State.PENDING)


def test_an_erased_fact_stays_out_unless_asked_for(memories, tmp_path):
    path = chatgpt_export(tmp_path / "export.zip", CHATS[2])
    memories.import_file(path, approve=True)
    memories.erase_all()
    assert (memories.import_file(path, approve=True).erased, held(memories)) == (1, [])
    assert memories.import_file(path, approve=True, restore_erased=True).restored == 1
    assert held(memories) == ["I am allergic to peanuts"]


def test_cancel_resume_and_undo_as_a_whole(memories, tmp_path, monkeypatch):
    def stop_after_one(done, total):
        if done == 1:
            raise CancelledError

    monkeypatch.setattr(importer, "JUDGED_AT_ONCE", 1)
    memories.remember("I use Postgres", written_at=day(2021))
    path = chatgpt_export(tmp_path / "export.zip", *CHATS[1:])
    first = memories.import_file(memories.preview_import(path), approve=True, progress=stop_after_one)
    assert (first.cancelled, first.added) == (True, 1)
    second = memories.import_file(path, approve=True)
    assert (second.action, second.added, held(memories)) == (first.action, 1, FACTS)
    memories.undo(second.action)
    assert held(memories) == ["I use Postgres"]
    third = memories.import_file(path, approve=True)
    assert (third.action != first.action, held(memories)) == (True, FACTS)


def test_one_projects_facts_do_not_replace_anothers(memories, tmp_path):
    memory = {"project_memories": {"a": "The database is Postgres.", "b": "The database is now MySQL."}}
    projects = [
        {"uuid": "a", "name": "Atlas", "prompt_template": ""},
        {"uuid": "b", "name": "billing", "prompt_template": ""},
    ]
    memories.import_file(
        archive(tmp_path / "claude.zip", {"memories.json": [memory], "projects.json": projects})
    )
    for name, tool in (("shop", "yarn"), ("blog", "pnpm")):
        write(tmp_path / "projects" / f"-code-{name}" / "memory" / "tools.md", f"We use {tool}")
    memories.import_file(tmp_path / "projects")
    assert held(memories) == [
        "Project Atlas: The database is Postgres.",
        "Project Billing: The database is now MySQL.",
        "Project Blog: We use pnpm",
        "Project Shop: We use yarn",
    ]


def test_bad_records_and_credentials_are_reported_and_the_rest_goes_in(memories, tmp_path):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    rows = [
        {"memory": "Likes tea"},
        {"memory": f"My token is {token}"},
        {"memory": "word " * 3000},
        {"memory": "Has a cat", "created_at": "2999-01-01"},
        {"memory": "Plays chess \ud83d"},
    ]
    report = memories.import_file(write(tmp_path / "dump.json", rows))
    assert held(memories) == ["Likes tea", "Plays chess"]
    assert (report.refused.count, report.unreadable.count) == (1, 2)
    assert "dump.json, record 2" in "\n".join(describe(report))
    assert token not in "\n".join(describe(report))


def test_no_line_of_a_private_key_is_stored(memories, tmp_path):
    body = "\n".join(["MIIEvQ" + "abcd" * 14] * 3)
    key = f"-----BEGIN PRIVATE KEY-----\n{body}\nqrst==\n-----END PRIVATE KEY-----"
    report = memories.import_file(
        write(tmp_path / "list.txt", f"I like tea\n{key}\nI have a cat"), verbatim=True
    )
    assert (held(memories), report.refused.count) == (["I have a cat", "I like tea"], 1)


def test_verbatim_keeps_every_line_current(memories, tmp_path):
    lines = ["- ok thanks", "I live in Oslo", "I live in Porto. It is warm."]
    path = write(tmp_path / "list.txt", "\r\n\r\n".join(lines).encode("utf-16"))
    assert memories.import_file(path, verbatim=True).added == 3
    assert memories.import_file(path, verbatim=True).added == 0
    assert held(memories) == lines


def test_what_holds_nothing_is_refused_with_its_cause(memories, tmp_path):
    for path, cause in [
        (tmp_path / "missing", "no file or folder"),
        (write(tmp_path / "empty.txt", ""), "holds nothing"),
        (archive(tmp_path / "letter.docx", {"word/document.xml": "<w/>"}), "Hitherto reads ChatGPT"),
        (write(tmp_path / "manifest-1.json", {"data_files": []}), "only links"),
        (write(tmp_path / "conversations.json", '[{"mapping": {'), "cut short"),
    ]:
        with pytest.raises(InvalidInputError, match=cause):
            memories.import_file(path)
    assert memories.revision() == 0


LIST = ["I play the cello", "My locker code is zebra-42", "I am a nurse"]


def _import_then_erase(memories, path, lines, erased):
    memories.import_file(write(path, "\n".join(lines)))
    memories.erase([memory.id for memory in memories.current() if memory.text == erased])


@pytest.mark.parametrize("erased", LIST)
@pytest.mark.parametrize("date", ["", "[2025-05-02] "])
def test_an_erased_line_stays_out_when_its_list_comes_again(memories, tmp_path, erased, date):
    _import_then_erase(memories, path := tmp_path / "list.txt", [date + line for line in LIST], erased)
    report = memories.import_file(path)
    assert (report.added, report.erased, held(memories)) == (0, 1, sorted(set(LIST) - {erased}))
    assert memories.import_file(path, restore_erased=True).restored == 1
    assert held(memories) == sorted(LIST)


def test_a_list_that_has_grown_adds_only_its_new_lines(memories, tmp_path):
    _import_then_erase(memories, tmp_path / "list.txt", LIST, LIST[1])
    report = memories.import_file(write(tmp_path / "later.txt", "\n".join([*LIST, "I have a cat"])))
    assert (report.erased, held(memories)) == (1, ["I am a nurse", "I have a cat", "I play the cello"])


def test_a_line_that_may_be_the_erased_one_or_new_waits(memories, tmp_path):
    _import_then_erase(memories, tmp_path / "list.txt", LIST, LIST[2])
    memories.import_file(write(tmp_path / "later.txt", "\n".join([*LIST[:2], "I have a cat", "I love jazz"])))
    assert held(memories, State.PENDING) == ["I have a cat"]
    assert "I love jazz" in held(memories)


def test_a_list_that_was_erased_whole_can_be_imported_afresh(memories, tmp_path):
    memories.import_file(path := write(tmp_path / "list.txt", "\n".join(LIST)))
    memories.erase_all()
    assert memories.import_file(path).added == 3


@pytest.mark.parametrize("damage", ['"oops" "', "\\q", '"}]}', '", "deep": ' + "[" * 50_000], ids=range(4))
@pytest.mark.parametrize("bad", [0, 1, 2])
def test_a_damaged_record_in_an_array_costs_only_itself(memories, tmp_path, damage, bad):
    chats = [
        {"uuid": f"c{n}", "name": "Chat", "chat_messages": [{"uuid": "m", "text": text, "sender": "human"}]}
        for n, text in enumerate(LIST)
    ]
    text = json.dumps(chats).replace(LIST[bad], LIST[bad] + damage)
    preview = memories.preview_import(write(tmp_path / "conversations.json", text))
    assert preview.unreadable.count >= 1
    assert {each.statement.text for each in preview.new} >= set(LIST) - {LIST[bad]}


def test_several_peoples_memories_wait_instead_of_replacing_each_other(memories, tmp_path):
    rows = [{"memory": "Lives in Rome", "user_id": "alice"}, {"memory": "Lives in Oslo", "user_id": "bob"}]
    memories.import_file(write(tmp_path / "dump.json", {"results": rows}), approve=True)
    assert held(memories, State.PENDING) == ["Lives in Oslo", "Lives in Rome"]


@pytest.mark.parametrize("name", ["memories.md", "prompt.txt"])
def test_a_readable_export_comes_back_into_its_spaces(memories, new_store, tmp_path, name):
    memories.remember("I use yarn")
    memories.remember("I use pnpm", space="acme/my_shop")
    memories.export(tmp_path / name)
    (other := new_store()).import_file(tmp_path / name)
    assert {each.text: each.space for each in other.find(Filter())} == {
        "I use yarn": "default",
        "I use pnpm": "acme/my_shop",
    }


def test_items_under_one_heading_do_not_replace_each_other(memories, tmp_path):
    text = "## Dislikes\n- Cilantro\n- Horror films\n## Allergies\n- Penicillin\n- Peanuts\n- Latex"
    report = memories.import_file(write(tmp_path / "me.md", text))
    assert (report.replaced, len(held(memories)), memories.inbox.count()) == (0, 5, 0)
    memories.undo(report.action)
    assert not held(memories)


def test_what_chatgpt_was_told_to_forget_is_not_approved_with_the_rest(memories, tmp_path):
    def chat(text, year):
        message = {"author": {"role": "assistant"}, "recipient": "bio", "content": {"parts": [text]}}
        return {"create_time": day(year).timestamp(), "mapping": {"a": {"message": message}}}

    chats = [
        chat("Forget that the user has a dog named Rex. ", 2023),
        chat("Forget that the user plays chess.", 2023),
        chat("User has a dog called Rex.", 2022),
        chat("User has a cat named Miso.", 2022),
        chat("User plays chess.", 2024),
    ]
    for _ in range(2):
        memories.import_file(write(tmp_path / "conversations.json", chats), approve=True)
        assert held(memories) == ["User has a cat named Miso.", "User plays chess."]
        assert held(memories, State.PENDING) == ["User has a dog called Rex."]


def test_a_message_that_is_dropped_for_its_credential_is_counted(memories, tmp_path):
    path = chatgpt_export(tmp_path / "export.zip", ("I am vegan and my PIN is 4412", day(2023)))
    (reason,) = memories.import_file(path).refused
    assert "PIN" in reason.reason
    assert "4412" not in str(reason)
