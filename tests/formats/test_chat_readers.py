import json
from pathlib import Path

import pytest

from hitherto.formats.records import Kind, Skipped, Unreadable
from tests.formats.samples import archive, chatgpt_chat, claude_turn, day, items, lines, texts, turn, write

PUBLIC = Path(__file__).parents[3] / "shared/data/public/exports"


def test_chatgpt_gives_only_what_the_user_said_or_had_saved(tmp_path):
    voice = {"content_type": "audio_transcription", "text": "I live in Porto"}
    profile = "The user provided the following information:\n```I am a nurse.\nI have two cats.```"
    hidden = {"is_visually_hidden_from_conversation": True}
    chat = chatgpt_chat(
        "a",
        turn({"content_type": "user_editable_context", "user_profile": profile}, metadata=hidden),
        turn("Inserted by the app", metadata=hidden),
        turn({"content_type": "multimodal_text", "parts": [{"asset_pointer": "x"}, voice]}, day(2023, 5)),
        turn("I am a language model", day(2023, 5), "assistant"),
        turn("User lives in Porto.", None, "assistant", recipient="bio"),
        turn("Model set context updated.", None, "tool"),
        create_time=day(2023, 4).timestamp(),
    )
    private = chatgpt_chat("b", turn("I have a secret", day(2024)), is_do_not_remember=True)
    path = write(tmp_path / "export", [chat, private])
    assert [(record.kind, record.text, record.said_at) for record in items(path)] == [
        (Kind.NOTED, "I am a nurse.", day(2023, 4)),
        (Kind.NOTED, "I have two cats.", day(2023, 4)),
        (Kind.MESSAGE, "I live in Porto", day(2023, 5)),
        (Kind.NOTED, "User lives in Porto.", day(2023, 5)),
    ]
    assert len(items(path, Skipped)) == 1


@pytest.mark.parametrize("current", ["3", None, "gone"])
def test_chatgpt_follows_the_corrected_branch(tmp_path, current):
    chat = chatgpt_chat("a", turn("Hello", day(2024)), turn("I am 43", day(2024, 2)), current_node=current)
    chat["mapping"]["3"] = {"message": turn("I am 34", day(2024, 3)), "parent": "1"}
    assert texts(write(tmp_path / "c.json", {"conversations": [chat]})) == ["Hello", "I am 34"]


def test_chatgpt_archive_reads_split_files_and_no_uploads(tmp_path):
    path = archive(
        tmp_path / "export.dat",
        {
            "conversations-000.json": [{"id": "no mapping"}, chatgpt_chat("a", turn("One", day(2024)))],
            "conversations-001.json": [7, chatgpt_chat("b", turn({"parts": 3}), turn("Two", day(2024)))],
            "file-abc-notes.md": "- Someone else lives in Rome",
            "user-1/file-def.json": {"results": [{"memory": "An uploaded dump"}]},
            "user.json": {"email": "dana@example.com"},
        },
    )
    assert texts(path) == ["One", "Two"]
    assert len(items(path, Unreadable)) == 3


def test_half_an_emoji_and_a_cut_file_cost_only_their_records(tmp_path):
    chats = [chatgpt_chat(name, turn(name, day(2024)), title="\ude00") for name in ("One", "Two", "Three")]
    path = write(tmp_path / "c.json", json.dumps(chats)[:-30])
    assert texts(path) == ["One", "Two"]
    [damage] = items(path, Unreadable)
    assert "cut short" in damage.reason
    assert damage.where == "c.json, record 3"


def test_claude_set_of_archives(tmp_path):
    chat = [
        claude_turn(
            "1", "I use Vim", day(2024), parent_message_uuid="root", attachments=[{"extracted_content": "x"}]
        ),
        claude_turn("2", "I am Claude", day(2024, 2), "assistant", parent_message_uuid="1"),
        claude_turn("3", "I am 43", day(2024, 3), parent_message_uuid="2"),
        claude_turn("4", "I am 34", day(2024, 4), parent_message_uuid="2"),
    ]
    memory = {
        "conversations_memory": "**Work context**\n\nDana is a nurse at St. Olav. She works nights.",
        "memory_files": [{"content": "- [stated] Has a dog", "updated_at": "2026-08-01T12:00:00Z"}],
    }
    archive(tmp_path / "conversations-000.zip", {"conversations.json": [{"chat_messages": chat}]})
    archive(tmp_path / "memories-000.zip", {"memories/u.json": memory})
    archive(tmp_path / "light_metadata-000.zip", {"users.json": [{"full_name": "Dana"}]})
    archive(tmp_path / "files-000.zip", {"upload.md": "Someone else lives in Rome"})
    write(tmp_path / "manifest-1.json", {"total_files": 3, "data_files": []})
    expected = ["I use Vim", "I am 34", "Dana is a nurse at St. Olav.", "She works nights.", "Has a dog"]
    assert texts(tmp_path) == expected
    assert items(tmp_path)[-1].said_at == day(2026, 8)
    assert not items(tmp_path, Unreadable)
    old = archive(
        tmp_path / "old.zip", {"conversations.json": [{"chat_messages": chat}], "memories.json": [memory]}
    )
    assert texts(old) == expected


def test_claude_code_keeps_only_typed_words(tmp_path):
    def user(content, **flags):
        line = {"type": "user", "sessionId": "s", "timestamp": "2025-01-01T12:00:00Z", **flags}
        return {**line, "message": {"content": content}}

    project = tmp_path / "projects" / "-app"
    transcript = lines(
        {"type": "file-history-snapshot", "snapshot": {"files": "x" * 5000}},
        user("<system-reminder>I live on Mars</system-reminder>I use fish<ide_selection>x</ide_selection>"),
        '{"type": "user", "broken',
        user([{"type": "tool_result", "content": "I am a tool"}]),
        user("<bash-stdout>I am output</bash-stdout>"),
        *(user("I am not typed", **{flag: True}) for flag in ("isMeta", "isSidechain", "isCompactSummary")),
        {**user("I am Claude"), "type": "assistant"},
        user([{"type": "text", "text": "I prefer <b> to <strong>"}]),
    )
    write(project / "s.jsonl", transcript)
    write(project / "s" / "tool-results" / "a.txt", "The server is on fire")
    write(project / "memory" / "MEMORY.md", "# Index\n- [Role](role.md) — the user's job")
    write(
        project / "memory" / "role.md", "---\ntype: user\nmodified: 2026-02-01T12:00:00Z\n---\nUser is a vet."
    )
    assert texts(tmp_path) == ["I use fish", "I prefer <b> to <strong>", "User is a vet."]
    assert items(tmp_path)[-1].said_at == day(2026, 2)
    assert [damage.where[-6:] for damage in items(tmp_path, Unreadable)] == ["line 3"]


@pytest.mark.skipif(not PUBLIC.exists(), reason="Other projects' test files are not here.")
@pytest.mark.parametrize(
    ("folder", "count"), [("chatgpt", 8), ("claude", 10), ("claude_code", 6), ("mem0", 7), ("mcp_memory", 12)]
)
def test_files_of_other_importers(folder, count):
    assert len(texts(PUBLIC / folder)) == count
    assert not items(PUBLIC / folder, Unreadable)
