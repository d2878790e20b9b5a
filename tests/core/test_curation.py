"""Edit, retract, restore, pin, erase and undo, and whose word counts."""

from datetime import UTC, datetime

import pytest

from hitherto import Action, Grant, Memories, Relation, State, Statement
from hitherto.errors import ConflictError, InvalidInputError, NotAllowedError, NotFoundError


def current(memories):
    return sorted(memory.text for memory in memories.current())


def chain(memories, *texts):
    ids = [None]
    for text in texts:
        ids.append(memories.remember(text, replaces=ids[-1], force=True).memory.id)
    return ids[1:]


def test_retract_revives_the_predecessor_unless_a_later_fact_stands(memories):
    _, zed, helix = chain(memories, "I use Vim", "I use Zed", "I use Helix")
    memories.retract(zed)
    assert current(memories) == ["I use Helix"]
    memories.retract(helix)
    assert current(memories) == ["I use Vim"]
    memories.restore(zed)
    assert current(memories) == ["I use Zed"]


def test_a_retracted_fact_that_an_assistant_brings_again_waits(memories):
    cursor = memories.as_assistant("Cursor")
    memories.retract(cursor.remember("I am allergic to peanuts").memory.id)
    for text in ("I am allergic to peanuts", "i am allergic to peanuts.", "User has a peanut allergy"):
        assert cursor.remember(text).action is Action.PENDING
    assert (current(memories), memories.inbox.count()) == ([], 2)
    assert cursor.recall("peanuts") == []


def test_edit_keeps_the_id_and_renews_the_indexes(memories):
    memory = memories.remember("My dog is called Biscuit").memory
    memories.edit(memory.id[:6], "My car is a Volvo", topic="car")
    assert [(hit.memory.id, hit.memory.topic) for hit in memories.recall("what do I drive?")] == [
        (memory.id, "car")
    ]
    assert memories.recall("Biscuit") == []
    memories.undo()
    assert memories.get(memory.id) == memory


def test_concurrent_edits_lose_no_text(memories, tmp_path):
    memory = memories.remember("My dentist is Dr Hale").memory
    with Memories.open(tmp_path / "other") as other:
        other.log.receive(change for _, change in memories.log.read())
        memories.edit(memory.id, "My dentist is Dr Hail")
        other.edit(memory.id, "My dentist is Dr Hayle")
        memories.log.receive(change for _, change in other.log.read())
    (item,) = memories.inbox.items()
    assert (item.kind, item.memory.text[-5:], item.proposal[-4:]) == ("conflict", "Hayle", "Hail")
    memories.inbox.accept([item.id])
    assert (current(memories), memories.inbox.count()) == (["My dentist is Dr Hail"], 0)


@pytest.mark.parametrize("ask_first", [False, True])
@pytest.mark.parametrize("accept", [False, True])
@pytest.mark.parametrize(
    ("attempt", "result"),
    [
        (lambda assistant, memory_id: assistant.retract(memory_id), []),
        (lambda assistant, memory_id: assistant.edit(memory_id, "I keep hens"), ["I keep hens"]),
    ],
)
def test_an_override_waits_in_the_inbox(memories, attempt, result, accept, ask_first):
    author = memories.as_assistant("Other") if ask_first else memories
    memory = author.remember("I keep bees").memory
    memories.grants.set("Cursor", Grant(ask_first=ask_first))
    attempt(memories.as_assistant("cursor"), memory.id)
    assert current(memories) == ["I keep bees"]

    (item,) = memories.inbox.items()
    (memories.approve if accept else memories.reject)(item.id)
    assert (current(memories), memories.inbox.count()) == (result if accept else ["I keep bees"], 0)


def test_undo_gives_back_the_earlier_rank(memories):
    cursor = memories.as_assistant("Cursor")
    memory = cursor.remember("I keep bees").memory
    memories.pin(memory.id, False)
    memories.undo()
    cursor.pin(memory.id)
    assert memories.get(memory.id).pinned


def test_an_assistant_does_not_pass_for_an_import(memories):
    memories.remember("I keep bees")
    memories.as_assistant("notes-import").remember("I live in Leeds")
    memories.undo()
    assert [memory.text for memory in memories.current()] == ["I live in Leeds"]
    with pytest.raises(InvalidInputError, match="import"):
        memories.as_assistant("ChatGPT import")


def test_approving_a_batch_judges_each_pair_once_and_as_if_said_in_turn(memories, monkeypatch):
    judge, asked = memories.parts.judge, []
    compare = judge.compare
    monkeypatch.setattr(judge, "compare", lambda *pair: asked.append(pair) or compare(*pair))
    texts = ["I live in Leeds", "I like living near a park", "I moved to Lisbon", "I moved to Oslo"]
    said = [
        Statement(text, datetime(2020 + n, 1, 1, tzinfo=UTC), pending=True) for n, text in enumerate(texts)
    ]
    memories.approve([outcome.memory.id for outcome in memories.remember_all(said)])
    assert {memory.text for memory in memories.current()} == {texts[1], texts[3]}
    assert len(asked) == len(set(asked)) and memories.backlog() == 0


def test_undo_walks_back_through_the_owners_actions_only(memories):
    chain(memories, "I use Vim", "I use Zed")
    memories.as_assistant("Cursor").remember("I keep bees")
    assert memories.undo().verb == "replaced"
    assert current(memories) == ["I keep bees", "I use Vim"]
    memories.undo()
    with pytest.raises(NotFoundError):
        memories.undo()
    assert memories.as_assistant("Cursor").remember("I use Zed").action is Action.ADDED


def test_undo_leaves_what_changed_since_and_keeps_a_chain_whole(memories):
    _, zed, _ = chain(memories, "I use Vim", "I use Zed", "I use Helix")
    first = memories.update(zed, topic="one")
    memories.update(zed, topic="two")
    with pytest.raises(ConflictError):
        memories.undo(first)

    memories.undo(next(e.action for e in memories.activity() if e.verb == "replaced" and e.memory.id == zed))
    assert memories.get(zed).state is State.RETRACTED
    assert current(memories) == ["I use Helix"]


def test_wordings_merge_split_and_go_with_their_fact(memories):
    facts = memories.store_verbatim([Statement("I keep bees"), Statement("User is an apiarist")])
    fact, wording = (outcome.memory.id for outcome in facts)
    memories.link(fact, wording, Relation.SAME)
    assert [(hit.memory.id, hit.memory.times_said) for hit in memories.recall("apiarist")] == [(fact, 2)]
    memories.retract(fact)
    assert current(memories) == []
    memories.restore(fact)
    memories.split(wording)
    assert current(memories) == ["I keep bees", "User is an apiarist"]


def test_a_question_is_answered_either_way(memories):
    facts = memories.store_verbatim([Statement("I write Go"), Statement("I write Rust")])
    memories.link(*(outcome.memory.id for outcome in facts), Relation.PROPOSED)
    assert [rival.text for rival in memories.recall("Rust")[0].rivals] == ["I write Go"]

    memories.inbox.accept([memories.inbox.items()[0].id])
    assert current(memories) == ["I write Rust"]
    memories.undo()
    memories.inbox.decline([memories.inbox.items()[0].id])
    assert (current(memories), memories.inbox.count()) == (["I write Go", "I write Rust"], 0)


def test_a_pin_and_a_move_follow_the_whole_history(memories):
    (vim,) = chain(memories, "I use Vim")
    memories.pin(vim)
    zed = memories.remember("I use Zed", replaces=vim).memory
    memories.update(zed.id, space="work")
    assert [(m.text, m.pinned, m.space) for m in memories.current()] == [("I use Zed", True, "work")]


def test_erase_leaves_no_words_and_revives_nothing(memories, home):
    quote = "My locker code is zebra-42, and I keep bees"
    old = memories.remember("My locker is in the basement").memory
    secret = memories.remember("My locker code is zebra-42", quote=quote, replaces=old.id).memory
    memories.remember("I keep bees", quote=quote)
    memories.edit(secret.id, "My locker code is okapi-43")
    memories.erase(secret.id)

    assert current(memories) == ["I keep bees"]
    assert memories.recall("locker code") == []
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"zebra" not in stored and b"okapi" not in stored
    with pytest.raises(ConflictError):
        memories.undo()
    with pytest.raises(InvalidInputError):
        memories.restore(secret.id)
    assert memories.remember("My locker code is zebra-42").memory.id != secret.id


def test_erasing_a_space_leaves_the_others(memories):
    memories.remember("I keep bees")
    memories.remember("I play the oboe", space="work")
    assert [memory.text for memory in memories.erase_all("work")] == ["I play the oboe"]
    assert current(memories) == ["I keep bees"]


def test_only_the_owner_approves_erases_and_undoes(memories):
    cursor = memories.as_assistant("Cursor")
    memory = cursor.remember("I keep bees").memory
    for attempt in (cursor.approve, cursor.restore, cursor.erase, cursor.undo):
        with pytest.raises(NotAllowedError):
            attempt(memory.id)


def test_a_refusal_can_be_kept_but_a_credential_is_in_no_file(memories, home):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    memories.remember("Can you make that shorter")
    memories.remember(f"My GitHub token is {token}")
    credential, chatter = memories.refused()
    assert not any(token.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())
    with pytest.raises(InvalidInputError):
        memories.keep_anyway(credential.id)
    assert memories.keep_anyway(chatter.id).memory.text == "Can you make that shorter"
    assert memories.refused() == [credential]


def test_erase_takes_the_plainer_version_and_waiting_twins_but_not_the_past(memories):
    lines = ["My locker has a key", "My locker code is zebra-42", "My gym locker code is zebra-42"]
    key, plain, full = (outcome.memory.id for outcome in memories.store_verbatim([*map(Statement, lines)]))
    memories.link(key, plain, Relation.REPLACES)
    memories.link(plain, full, Relation.REFINES)
    memories.retract(full)
    assert memories.as_assistant("Cursor").remember(lines[2]).action is Action.PENDING
    memories.restore(full)
    assert sorted(memory.text for memory in memories.erase(full)) == [lines[2], lines[2], lines[1]]
    assert memories.get(key).text == lines[0]


@pytest.mark.parametrize("filer", [None, "Claude"])
@pytest.mark.parametrize("editor", [None, "Claude"])
def test_an_edit_that_tells_more_closes_a_memory_that_was_filed_by_hand(memories, filer, editor):
    def acting(name):
        return memories.as_assistant(name) if name else memories

    memories.grants.set("Cursor", Grant(categories=frozenset({"Work"})))
    fact = acting("Claude").remember("I am off on Fridays", category="Other", force=True).memory.id
    acting(filer).update([fact], category="Work")
    acting(editor).edit(fact, text := "I have chemotherapy for my leukaemia on Fridays")
    assert text not in current(acting("Cursor"))
    memories.inbox.accept([item.id for item in memories.inbox.items()])
    assert (current(memories), current(acting("Cursor"))) == ([text], [])


def in_doubt(memories, one, other):
    draft = memories.caller.draft()
    draft.link(one, other, Relation.PROPOSED, "open_question")
    draft.commit()


def rivals(memories):
    return {hit.memory.id: [each.id for each in hit.rivals] for hit in memories.as_hits(memories.find())}


def stored(memories, *texts):
    return [outcome.memory.id for outcome in memories.store_verbatim([Statement(text) for text in texts])]


def test_a_rival_that_moves_to_another_space_is_no_longer_shown(memories):
    postgres, mysql = stored(memories, "I use Postgres", "I use MySQL")
    in_doubt(memories, postgres, mysql)
    assert "MySQL" in memories.context("Postgres")
    memories.update([mysql], space="secret")
    assert "MySQL" not in memories.context("Postgres")


def test_a_doubt_about_a_wording_is_shown_on_its_fact(memories):
    postgres, wording, mysql = stored(memories, "I use Postgres", "Postgres is my database", "I use MySQL")
    in_doubt(memories, wording, mysql)
    memories.link(postgres, wording, Relation.SAME)
    assert rivals(memories) == {postgres: [mysql], mysql: [postgres]}
    memories.inbox.decline([item.id for item in memories.inbox.items()])
    assert rivals(memories) == {postgres: [], mysql: []}


def test_a_doubt_about_a_wording_outlives_its_fact(memories):
    postgres, mysql, wording = stored(memories, "I use Postgres", "I use MySQL", "MySQL is my database")
    in_doubt(memories, postgres, wording)
    memories.link(mysql, wording, Relation.SAME)
    latest = memories.remember("I use SQLite", replaces=mysql).memory.id
    assert rivals(memories) == {postgres: [latest], latest: [postgres]}
