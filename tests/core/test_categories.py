import pytest

from hitherto import Memories
from hitherto.errors import InvalidInputError, NotFoundError
from hitherto.write.categories import DEFAULT


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with Memories.open(tmp_path_factory.mktemp("categories")) as opened:
        yield opened


@pytest.fixture
def memories(store):
    """One store for all, since each new one embeds the themes afresh."""
    yield store
    for key in store.settings.shared_under(""):
        store.settings.set_shared(key, None)


def filed(memories, text):
    return memories.categories.classify([text], memories.embedder.embed([text]))[0].name


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("I like my tea without sugar", "Preferences"),
        ("The checkout service is written in Rust", "Work"),
        ("My niece is called Freya", "People and relationships"),
        ("I take 50 mg of losartan", "Health and wellness"),
        ("I worry that the shop will close", "Problems and worries"),
        ("I want to swim the Channel one day", "Goals and progress"),
        ("I live in Tartu", "Other"),
    ],
)
def test_defaults(memories, text, category):
    assert memories.categories.list() == list(DEFAULT)
    assert filed(memories, text) == category


def test_a_description_steers_whatever_the_name(memories):
    text = "I race a Laser dinghy on the lake"
    memories.categories.add("Blue", "Chess openings and tournaments")
    assert filed(memories, text) != "Blue"
    assert filed(memories, "I play the Sicilian Defence at my chess club") == "Blue"
    memories.categories.edit("blue", description="Sailing, boats and regattas")
    assert filed(memories, text) == "Blue"
    assert filed(memories, "My niece is called Freya") == "People and relationships"


def test_a_narrower_category_takes_its_theme_and_an_exception_gives_one_up(memories):
    memories.categories.add("Pets")
    assert filed(memories, "Our beagle is called Monty") == "Pets"
    memories.categories.edit("health", description="Illness and medication, but not exercise")
    assert filed(memories, "I do pilates at the gym") == "Other"


def test_never_store_refuses_and_leaves_no_trace(memories):
    memories.categories.edit("health", never_store=True)
    assistant = memories.as_assistant("claude")
    assert assistant.remember("I worry about my psoriasis", category="Work", force=True).action == "refused"
    assert assistant.remember("My sister has a bad heart and a weak chest").action == "refused"
    assert [each.action for each in assistant.observe("I have psoriasis and I work at Acme")] == [
        "refused",
        "added",
    ]
    assert not any(b"psoriasis" in path.read_bytes() for path in memories.home.rglob("*") if path.is_file())


def test_never_store_holds_by_words_while_there_is_no_model(memories):
    memories.categories.add("Private", "My finances, religion and anything about Zorbex", never_store=True)
    texts = ["My salary is 50k", "I go to church", "Zorbex is late", "I use Vim", "I have a red bike"]
    assert [c.never_store for c in memories.categories.classify(texts, None)] == [
        True,
        True,
        True,
        False,
        False,
    ]


def test_renaming_moves_the_memories_and_keeps_the_switch(memories):
    memory = memories.remember("My uncle is a beekeeper").memory
    memories.categories.edit("people", never_store=True)
    assert memories.categories.rename("people", "Folk").never_store
    assert memories.get(memory.id).category == "Folk"
    memories.categories.remove("folk")
    assert memories.get(memory.id).category == "Folk"
    with pytest.raises(NotFoundError, match="Choose one of"):
        memories.categories.get("Folk")


def test_bad_edits_are_refused(memories):
    categories = memories.categories
    for edit in (
        lambda: categories.add(" work "),
        lambda: categories.add(""),
        lambda: categories.add("Long", "x" * 5000),
        lambda: categories.rename("Work", "other"),
        lambda: categories.remove("Other"),
    ):
        with pytest.raises(InvalidInputError):
            edit()
    assert categories.list() == list(DEFAULT)
