import pytest

from hitherto import Memories
from hitherto.errors import ConflictError, ModelError, NotAllowedError
from hitherto.model import Grant
from tests.core.living import change, is_on_disk, send, tell, texts
from tests.core.test_llm import server  # noqa: F401

PROSE = "They keep their code in a zebrawood locker."


@pytest.fixture
def llm(memories, server):  # noqa: F811
    memories.llm.configure(f"http://127.0.0.1:{server.server_port}/v1", "small")
    server.answer = lambda request: PROSE
    return server


def test_sections_hold_what_is_current_and_granted(memories):
    change(
        memories, tell(memories, "I work at Acme", 90, category="Work"), "I work at Initech", category="Work"
    )
    for n in range(5):
        tell(memories, f"I walked trail {n}", category="Health")
    tell(memories, "I am allergic to penicillin", 900, category="Health")
    tell(memories, "Ledger uses Go", category="Work", space="ledger")

    work, health = memories.profile.sections(each=2)

    assert (work.category, texts(work.memories)) == ("Work", ["I work at Initech"])
    assert (health.total, len(health.memories), health.memories[0].text) == (
        6,
        2,
        "I am allergic to penicillin",
    )
    memories.grants.set("Cursor", Grant(categories=frozenset({"Work"})))
    (granted,) = memories.as_assistant("Cursor", "ledger").profile.sections()
    assert set(texts(granted.memories)) == {"I work at Initech", "Ledger uses Go"}


def test_prose_needs_an_llm(memories):
    tell(memories, "I keep bees")
    with pytest.raises(ModelError, match="needs an LLM"):
        memories.profile.write_prose()
    assert memories.profile.prose() is None


def test_prose_comes_from_the_owners_prompt_and_facts(memories, llm):
    fact = tell(memories, "I keep bees", category="Other")
    tell(memories, "My password is hunter2-Xq91!")
    memories.profile.set_prompt("Write a limerick.")
    memories.profile.write_prose()
    memories.pin(fact.id)
    tell(memories, "I sing alto")

    system, user = (message["content"] for message in llm.requests[0][0]["messages"])
    assert system.startswith("Write a limerick.") and "bees" in user and "hunter2" not in user
    prose = memories.profile.prose()
    assert (prose.text, texts(prose.sources), prose.newer) == (PROSE, ["I keep bees"], 1)
    memories.grants.set("Cursor", Grant(categories=frozenset({"Work"})))
    assert memories.as_assistant("Cursor").profile.prose() is None
    with pytest.raises(NotAllowedError):
        memories.as_assistant("Claude").profile.write_prose()


@pytest.mark.parametrize("elsewhere", [False, True])
@pytest.mark.parametrize("verb", ["erase", "retract", "edit"])
def test_prose_goes_with_a_source(memories, llm, home, tmp_path, verb, elsewhere):
    fact = tell(memories, "My locker is number 42")
    tell(memories, "I keep bees")
    memories.profile.write_prose()
    with Memories.open(tmp_path / "other") as other:
        send(memories, other)
        getattr(other if elsewhere else memories, verb)(
            fact.id, *["My locker is number 7"] * (verb == "edit")
        )
        send(other, memories)
    if verb == "erase":
        assert not is_on_disk(home, "zebrawood")
    else:
        memories.undo(memories.activity(1)[0].action)
    assert memories.profile.prose() is None


def test_prose_is_not_shown_once_a_source_is_replaced(memories, llm):
    fact = tell(memories, "I live in Leeds", 5)
    memories.profile.write_prose()
    change(memories, fact, "I live in Lisbon")
    assert memories.profile.prose() is None


def test_an_erase_while_the_llm_writes_leaves_no_prose(memories, llm, home):
    fact = tell(memories, "My locker is number 42")
    llm.answer = lambda request: memories.erase(fact.id) and PROSE
    with pytest.raises(ConflictError):
        memories.profile.write_prose()
    assert not is_on_disk(home, "zebrawood")
