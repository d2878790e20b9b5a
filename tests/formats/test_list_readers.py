import gzip
import json
from datetime import date
from io import BytesIO
from pathlib import PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hitherto.errors import InvalidInputError
from hitherto.formats.files import Member
from hitherto.formats.records import Skipped, Unreadable
from hitherto.formats.spelled_dates import AmbiguousDateError
from tests.formats.samples import archive, day, items, lines, texts, write

FACTS = ["Lives in Zürich.", "Prefers tea, not coffee.", "Has a dog. His name is Rex."]


def dated(path, order=None):
    return [(record.text, record.said_at.astimezone().date()) for record in items(path, order=order)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n\n"])
def test_encodings_and_line_ends(tmp_path, encoding, newline):
    assert texts(write(tmp_path / "list.txt", newline.join(FACTS).encode(encoding))) == FACTS


@pytest.mark.parametrize("mark", ["- ", "* ", "• ", "•\t", "1. ", "12) ", "(3) ", "    - ", "> "])
@pytest.mark.parametrize(
    "title", ["", "Saved memories\n", "# Me\n", "Here is what I remember:\n\n", "Dana\n====\n"]
)
def test_bullets_and_titles(tmp_path, mark, title):
    found = texts(write(tmp_path / "list", title + "\n".join(mark + fact for fact in FACTS)))
    assert [text.removeprefix("Dana ").capitalize() for text in found] == [
        fact.capitalize() for fact in FACTS
    ]


@pytest.mark.parametrize(
    "prefix",
    [
        "[2025-05-22] ",
        "1. [2025-05-22]. ",
        "[2025/05/22] - ",
        "22 May 2025: ",
        "- [May 22nd, 2025] ",
        "22.05.2025 – ",
        "(5/22/25) ",
        "[22-May-25] ",
    ],
)
def test_dated_list_in_an_assistants_reply(tmp_path, prefix):
    reply = f"Sure! Here you are.\n```text\n{prefix}Likes tea\n```\nThat is everything that I have stored."
    assert dated(write(tmp_path / "paste.txt", reply)) == [("Likes tea", date(2025, 5, 22))]


def test_a_journal_dates_what_stands_under_each_day(tmp_path):
    text = (
        "Things about me\n\n## 2024-03-01\n-I moved\n### Work\n1.I quit\n## Other\n2022-01-05 I ran\nI swim"
    )
    path = write(tmp_path / "journal.md", text)
    found = [(each.text, each.said_at and each.said_at.astimezone().year) for each in items(path)]
    assert found == [("I moved", 2024), ("I quit", 2024), ("I ran", 2022), ("I swim", None)]


def test_claude_md(tmp_path):
    text = """# Rules
<!-- not for
the model -->
@docs/style.md
- **Always** run the linter before committing, and never push straight
  to the main branch.
- [ ] Tidy this file
```sh
make test
```
Releases are cut by hand on the first Monday of the month by whoever is on
call that week. The changelog is in [a file](CHANGES.md).

## Anna
- Lives in Porto
- Ben:
  - Favourite colour is green
"""
    assert texts(write(tmp_path / "CLAUDE.md", text)) == [
        "Always run the linter before committing, and never push straight to the main branch.",
        "Releases are cut by hand on the first Monday of the month by whoever is on call that week.",
        "The changelog is in a file.",
        "Anna lives in Porto",
        "Ben: Favourite colour is green",
    ]


@pytest.mark.parametrize(
    "table",
    [
        'date,text\n2024-02-01,"Likes tea, hot"\n2024-02-13,Has a cat',
        "My export;;\n\nMemory;Created At;\nLikes tea, hot;01/02/2024;\n;;\nHas a cat;13/02/2024;",
        "sep=\t\nid\tFact\tDate\n1\tLikes tea, hot\t2/1/2024\n2\tHas a cat\t2/13/2024",
        "date,text\n1 Feb 2024,Likes tea, hot\ndate,text\n13 February 2024,Has a cat",
        '2024-02-01,"Likes tea, hot"\n2024-02-13,Has a cat',
    ],
)
def test_tables(tmp_path, table):
    expected = [("Likes tea, hot", date(2024, 2, 1)), ("Has a cat", date(2024, 2, 13))]
    assert dated(write(tmp_path / "table.csv", table)) == expected


@settings(max_examples=60)
@given(st.text("磊琳诡策ザギ믐곯Низоéñ’🎉✓ a,\n", min_size=1), st.integers(1, 12))
def test_utf8_is_never_taken_for_another_encoding(text, times):
    data = (text * times).encode()
    assert Member(PurePosixPath("a.txt"), len(data), day(2024), lambda: BytesIO(data)).text() == text * times


def test_a_stray_quotation_mark_costs_one_row(tmp_path):
    path = write(tmp_path / "table.csv", 'text,topic\n"Likes tea,a\nHas a cat,b\n"Plays\nchess",c')
    assert texts(path) == ["Has a cat", "Plays\nchess"]
    assert [damage.where for damage in items(path, Unreadable)] == ["table.csv, line 2"]


def test_an_ambiguous_date_is_asked_about(tmp_path):
    path = write(tmp_path / "table.csv", "date,text\n01/02/2024,Likes tea\nsoon,Has a cat")
    with pytest.raises(AmbiguousDateError, match="01/02/2024 on line 2"):
        items(path)
    assert dated(path, "month-first") == [("Likes tea", date(2024, 1, 2))]
    assert [damage.where for damage in items(path, Unreadable, "day-first")] == ["table.csv, line 3"]


def test_mem0_pages(tmp_path):
    row = {"memory": "Likes tea", "created_at": "2024-01-01T12:00:00", "expiration_date": "2024-03-01T12:00Z"}
    pages = lines(
        {"count": 3, "next": "a,b", "results": [row, {"memory": 4}]}, {"results": [row], "relations": []}
    )
    path = write(tmp_path / "dump.json", pages)
    assert [(each.said_at, each.expires_at) for each in items(path)] == [(day(2024), day(2024, 3))] * 2
    assert len(items(path, Unreadable)) == 1


def test_openmemory_leaves_out_deleted_rows(tmp_path):
    rows = [{"content": f"Is {state}", "state": state} for state in ("active", "paused", "deleted")]
    packed = gzip.compress(lines(*rows).encode())
    whole = archive(tmp_path / "backup.zip", {"memories.json": {"memories": rows, "export_meta": {}}})
    for path in (whole, write(tmp_path / "memories.jsonl.gz", packed)):
        assert [(each.text, each.pending) for each in items(path)] == [
            ("Is active", False),
            ("Is paused", True),
        ]
        assert len(items(path, Skipped)) == 1


def test_server_memory_names_its_subjects(tmp_path):
    graph = lines(
        {"type": "entity", "name": "Sam_Lee", "observations": ["Uses Postgres", "Sam Lee is tall", "Age 41"]},
        '{"type":"entity","na',
        {"type": "entity", "name": "default_user", "observations": ["Likes tea"]},
        {"type": "relation", "from": "Sam_Lee", "to": "Acme", "relationType": "works_at"},
    )
    path = write(tmp_path / "memory.json", graph)
    assert texts(path) == [
        "Sam Lee uses Postgres",
        "Sam Lee is tall",
        "Sam Lee: Age 41",
        "Likes tea",
        "Sam Lee works at Acme",
    ]
    assert items(path)[-1].entities == ("Sam Lee", "Acme")


def test_basic_memory(tmp_path):
    note = """---
title: Anna Berg
tags: [people]
---
## Observations
- [home] Lives in [[Porto]] #places (since the move)
- Plays chess #games
- [ ] Call her
## Relations
- works_at [[Acme]]
"""
    path = write(tmp_path / "anna.md", note)
    assert texts(path) == [
        "Anna Berg lives in Porto (since the move)",
        "Anna Berg plays chess",
        "Anna Berg works at Acme",
    ]
    assert items(path)[0].entities == ("Anna Berg", "Porto")


@pytest.mark.parametrize("encode", [json.dumps, lambda value: json.dumps(json.dumps(value))])
def test_letta(tmp_path, encode):
    blocks = [
        {"label": "human", "value": "First name: Chad\nAge: ?"},
        {"label": "persona", "value": "I am a helpful agent."},
        {"label": "scratch", "value": "The build is slow."},
    ]
    for agent in ({"agents": [], "blocks": blocks}, {"core_memory": blocks, "messages": []}):
        found = [(each.text, each.pending) for each in items(write(tmp_path / "a.af", encode(agent)))]
        assert found == [("First name: Chad", False), ("The build is slow.", True)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256))),
        ("paper.txt", b"%PDF-1.7\nsome words here"),
        ("package.json", '{"name": "app", "description": "It does a thing"}'),
        ("numbers.json", "[1, 2, 3]"),
        ("page.html", "<html>\n<body>\n<p>I live in Oslo</p>\n</body>\n</html>"),
        ("code.txt", "import os\n\ndef main():\n    x = os.getcwd()\n    print(x)\n"),
        ("app.txt", "2024-01-01 10:00:00 INFO server has started\n2024-01-01 10:00:01 ERROR disk is full"),
        ("config.yaml", "name: app\nport: 80\n"),
        ("blob.txt", "QUJD" * 500),
    ],
)
def test_an_unknown_file_is_refused(tmp_path, name, content):
    with pytest.raises(InvalidInputError, match="Hitherto reads ChatGPT"):
        items(write(tmp_path / name, content))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Never\n- Push to main\n- Never force", ["Never: Push to main", "Never force"]),
        ("## Don'ts\n### Git\n- Rebase shared work", ["Don'ts: Rebase shared work"]),
        ("## Do's and don'ts\n- Rebase your own work", ["Rebase your own work"]),
        (
            "Do not do any of this without asking:\n- Drop tables\n\nTests run on every push.",
            ["Do not do any of this without asking: Drop tables", "Tests run on every push."],
        ),
        ("## Things I used to do\n- Live in Paris", ["Things I used to do: Live in Paris"]),
        ("## Allergies\n- Penicillin\n## Hobbies\n- Chess", ["Allergies: Penicillin", "Hobbies: Chess"]),
        ("## When reviewing code\n- Skip the praise", ["When reviewing code: Skip the praise"]),
        ("## Mom\n- Vegan since May\n- I call her daily", ["Mom: Vegan since May", "I call her daily"]),
        ("## Mom\n### Health\n- Takes warfarin\n## Diet\n- Is vegan", ["Mom takes warfarin", "Is vegan"]),
        ("## My son\n- [2024-05-01] Lives in Cork", ["My son lives in Cork"]),
        ("# People\n## Anna\n### Health\n- Allergic to latex", ["Anna: Allergic to latex"]),
        ("# No Starch\n## Package manager\n- Use pnpm", ["Use pnpm"]),
        ("# Dana\n## Coding\n- Prefers tabs\n- Use pnpm", ["Prefers tabs", "Use pnpm"]),
        ("I can't export them, but here are your memories:\n- Likes tea", ["Likes tea"]),
    ],
)
def test_a_line_keeps_the_meaning_that_its_headings_give_it(tmp_path, text, expected):
    assert texts(write(tmp_path / "notes.md", text)) == expected


def test_a_table_names_whom_a_row_is_about_and_leaves_out_deleted_rows(tmp_path):
    table = "Person,Fact,Deleted\nAnna,Is allergic to nuts,\nMe,Likes jazz,false\nMe,Smokes,TRUE"
    assert texts(write(tmp_path / "people.csv", table)) == ["Anna is allergic to nuts", "Likes jazz"]
