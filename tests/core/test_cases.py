"""What changes a fact, what leaves it alone and what is not kept, through `remember` with no hints."""

from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest

from hitherto import Memories
from hitherto.model import Action, State, Statement

START = datetime(2025, 1, 6, 12, tzinfo=UTC)


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    with Memories.open(tmp_path_factory.mktemp("models")) as opened:
        yield opened


@pytest.fixture
def memories(loaded):
    """One store, emptied for each test, so that the models load once."""
    loaded.reset()
    return loaded


def say(memories, *texts):
    return [memories.remember(text, written_at=START + timedelta(days=day)) for day, text in enumerate(texts)]


def current(memories):
    return {memory.text for memory in memories.current()}


def rows(table):
    return [tuple(line.strip().split(" -> ")) for line in table.strip().splitlines()]


CHANGES = rows("""
    I use Postgres -> I migrated to ClickHouse
    I use Vim -> I switched to Zed
    We use Jenkins -> We moved to CircleCI
    I take 10 mg of lisinopril -> I take 20 mg of lisinopril
    I take 500 mg of metformin twice a day -> I take 850 mg of metformin twice a day
    I am allergic to peanuts -> I am not allergic to peanuts
    I don't eat pork -> I eat pork
    My name is Dana Reed -> My name is Dana Reid
    My surname is Katz -> My surname is Kats
    I drink green tea -> I stopped drinking green tea
    The launch is on 3 March -> No, the launch is on 9 April
    My shell is bash -> My shell is fish now
    I live in Hebden Bridge -> I live in Todmorden
    I live in Denver -> I moved to Austin
    User lives in Nantes -> User lives in Lille
    I work at Acme -> I work at Globex
    Choir practice is on Mondays -> Choir practice is on Fridays
    Keeps nine hens -> A fox got in. I have four hens left
    Lives in Oslo -> User moved to Tromsø
    I work at Acme -> I started a new job at Globex
    I work at Acme -> I left Acme
    I work at Siemens -> I joined Deloitte
    My sister lives in Ghent -> My sister moved to Bruges
    Marta drives a Fiat -> Marta sold the Fiat and bought a Volvo
    Billing uses Redis -> Billing now uses Memcached
    Service s07 listens on port 8007 -> Service s07 listens on port 9007
    I prefer tabs over spaces -> I prefer spaces over tabs
    Alice Smith: Favourite colour is blue -> Alice Smith: Favourite colour is green
""")

NO_CHANGES = rows("""
    I use Vim -> I migrated to ClickHouse
    I use Firefox -> I switched to Bitwarden
    My favourite editor is Vim -> My sister's favourite editor is Emacs
    I take 10 mg of lisinopril -> My father takes 20 mg of lisinopril
    I live in Lyon -> Anna moved to Berlin
    Anna lives in Leeds -> Ben moved to York
    Anna works at Acme -> Ben works at Acme
    My son is 7 -> My daughter is 9
    Billing uses Redis -> Billing is owned by the core team -> Search now uses Redis
    The orders service uses MySQL -> The search service migrated to Postgres
    I am allergic to penicillin -> I am allergic to peanuts
    I have a sister -> I have a sister-in-law called Mia
    I speak French -> I speak German
    I have a dog called Rex -> I have a cat called Tom
    Invoice 1042 is due on 3 May -> Invoice 1043 is due on 9 May
    Painted a lake at sunrise last year -> Painted an autumn scene
    I visited Rome in 2019 -> I visited Rome in 2023
    I live in Lyon -> Thinking about moving to Nantes
    I live in Lyon -> I used to live in Lille
    I use Python at work -> I use Rust for personal projects
    Alice Smith: Favourite colour is blue -> Bob Jones: Favourite colour is green
    Ich wohne in Köln -> Ich habe einen Hund
    Vivo en Madrid -> Tengo un perro -> Mi hermana vive en Sevilla
    私は東京に住んでいます -> 私は犬を飼っています
""")


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_a_change_replaces(memories, old, new):
    outcome = say(memories, old, new)[-1]
    assert outcome.action is Action.REPLACED
    assert [memory.text for memory in outcome.replaced] == [old]
    assert current(memories) == {new}


@pytest.mark.parametrize("texts", NO_CHANGES, ids=" -> ".join)
def test_what_can_hold_together_stays_current(memories, texts):
    assert [outcome.action for outcome in say(memories, *texts)] == [Action.ADDED] * len(texts)
    assert current(memories) == set(texts)


@pytest.mark.parametrize(
    "texts",
    rows("""
        Anna reports to Ben -> Ben reports to Anna
        I prefer Vim to Emacs -> I prefer Emacs to Vim
        Tom owes Lisa 40 euros -> Lisa owes Tom 40 euros
    """),
    ids=" -> ".join,
)
def test_reordered_names_never_merge(memories, texts):
    assert say(memories, *texts)[-1].action in (Action.REPLACED, Action.PROPOSED)


@pytest.mark.parametrize(
    "texts",
    rows("""
        I teach yoga on Mondays -> I teach yoga on Fridays
        Goes to AA on Monday nights -> Goes to AA on Thursday nights
        I use MySQL -> I use Postgres
    """),
    ids=" -> ".join,
)
def test_what_may_be_a_second_one_is_asked_about(memories, texts):
    assert say(memories, *texts)[-1].action is Action.PROPOSED
    assert current(memories) == set(texts)


def test_snippets_of_code_leave_each_other_alone(memories):
    texts = ["=1+1", "One\n# Two\n```", "<img src=x> **not** [bold](x)", "{a: [1]}"]
    assert {memories.remember(text, force=True).action for text in texts} == {Action.ADDED}


@pytest.mark.parametrize(
    "texts",
    rows("""
        I use npm -> I switched to pnpm -> I use npm
        I drink coffee -> I stopped drinking coffee -> I drink coffee
        My rent is 900 a month -> Rent went up to 950 -> My rent is 990 a month
    """),
    ids=" -> ".join,
)
def test_a_third_step_follows_the_second(memories, texts):
    say(memories, *texts)
    assert [memory.text for memory in memories.current()] == [texts[-1]]


def test_a_change_is_recalled_with_what_it_replaced(memories):
    say(memories, "I use Postgres", "I use Vim", "I migrated to ClickHouse")
    hit = memories.recall("what database do I use?")[0]
    assert (hit.memory.text, hit.memory.valid_from) == ("I migrated to ClickHouse", START + timedelta(days=2))
    assert [old.text for old in hit.replaced] == ["I use Postgres"]
    before = memories.recall("what did I use before?")
    assert "I use Postgres" in {old.text for hit in before for old in hit.replaced}


def test_repeating_a_fact_does_not_protect_it(memories):
    say(memories, *["The launch is on 3 March"] * 5, "No, the launch is on 9 April")
    assert current(memories) == {"No, the launch is on 9 April"}


def test_one_client_changes_what_another_wrote(memories):
    memories.as_assistant("one").remember("My shell is bash")
    memories.as_assistant("other").remember("My shell is fish now")
    for client in ("one", "other"):
        hits = memories.as_assistant(client).recall("which shell?")
        assert [hit.memory.text for hit in hits] == ["My shell is fish now"]


def test_going_back_is_a_third_memory(memories):
    texts = ["I use Vim", "I switched to Zed", "I went back to Vim"]
    last = say(memories, *texts)[-1]
    assert [memory.text for memory in memories.history(last.memory.id)] == texts
    assert current(memories) == {"I went back to Vim"}


def test_an_old_chat_lands_in_the_past(memories):
    memories.remember("I live in Oslo")
    porto = memories.remember(
        "I moved to Porto last week", written_at=datetime(2023, 5, 20, tzinfo=UTC)
    ).memory
    assert (porto.valid_from.year, porto.valid_from.month, porto.state) == (2023, 5, State.PAST)
    assert current(memories) == {"I live in Oslo"}


def test_news_dated_earlier_still_follows(memories):
    memories.remember("I live in Leeds", written_at=datetime(2025, 5, 10, tzinfo=UTC))
    memories.remember("I moved to Lisbon in March", written_at=datetime(2025, 6, 10, tzinfo=UTC))
    assert current(memories) == {"I moved to Lisbon in March"}


def test_with_one_date_the_last_said_is_current(memories):
    for text in ("I use Vim", "I switched to Zed"):
        memories.remember(text, written_at=START)
    assert current(memories) == {"I switched to Zed"}


def test_one_statement_can_end_several_facts(memories):
    say(memories, "I work at Acme", "I lead the data team at Acme", "I have two cats", "I left Acme")
    assert current(memories) == {"I have two cats", "I left Acme"}


def test_a_topic_alone_retires_nothing(memories):
    for text in ("I am allergic to penicillin", "I am allergic to peanuts"):
        assert memories.remember(text, topic="allergy").action is Action.ADDED


def test_items_with_one_label_hold_together_until_one_changes(memories):
    items = ["Allergy: Peanuts", "Allergy: Latex", "Medications: aspirin", "Medications: metformin 500 mg"]
    assert {outcome.action for outcome in say(memories, *items)} == {Action.ADDED}
    memories.remember("Medications: metformin 1000 mg")
    assert current(memories) == {*items[:3], "Medications: metformin 1000 mg"}


def test_a_list_of_like_facts_raises_no_questions(memories):
    outcomes = say(memories, *(f"Service s{n:02} listens on port 80{n:02}" for n in range(50)))
    assert {outcome.action for outcome in outcomes} == {Action.ADDED}


def test_a_change_is_found_among_the_same_fact_about_many_others(memories):
    say(memories, "I live in a village outside Leeds")
    names = ("".join(parts).title() for parts in permutations(["ka", "lo", "mi", "ren", "tav"], 3))
    others = {f"{name} moved to Porto" for name in names}
    memories.store_verbatim([Statement(text, written_at=START) for text in sorted(others)])
    memories.remember("I moved to Porto")
    assert current(memories) == others | {"I moved to Porto"}


def test_rich_notes_on_one_theme_stay_apart(memories):
    texts = (
        "Hana took her dogs to the park and enjoys watching them run without a leash.",
        "Hana took her dogs on a hike in a national park and reached the peak at sunset.",
        "Hana found a quiet trail among the trees where she walks her dogs before work.",
    )
    say(memories, *texts)
    assert current(memories) == set(texts)


@pytest.mark.parametrize(
    "text", ["Can you make that shorter", "ok thanks", "running the tests now", "What's 15% of 80?", "👍"]
)
def test_chatter_is_refused_with_a_reason(memories, text):
    outcome = memories.remember(text)
    assert (outcome.action, outcome.memory) == (Action.REFUSED, None)
    assert outcome.reason.startswith("It ")


def test_nine_wordings_are_one_fact(memories):
    say(
        memories,
        "I prefer terse commit messages",
        "I like my commit messages short",
        "User prefers brief commit messages.",
        "Keep commit messages concise",
        "I want commit messages to be terse",
        "Short commit messages are my preference",
        "The user likes succinct commit messages",
        "Prefers commit messages that are short and to the point",
        "I'm a fan of brief commit messages",
    )
    assert len(current(memories)) == 1


def test_more_detail_takes_the_place_of_less(memories):
    fuller = "I have a dog, a beagle called Rex"
    assert [outcome.action for outcome in say(memories, "I have a dog", fuller)][-1] is Action.REFINED
    assert current(memories) == {fuller}


def test_what_recall_returns_adds_nothing_when_fed_back(memories):
    say(memories, "I use Postgres", "I migrated to ClickHouse", "I am allergic to peanuts")
    before = current(memories)
    for _ in range(100):
        for hit in memories.recall("database and allergies"):
            assert memories.remember(hit.memory.text).action is Action.MERGED
    assert current(memories) == before


def test_a_long_passage_is_kept_and_ends_nothing(memories):
    passage = "I moved to Porto. " + "The flat looks out over the river and the old wine lodges. " * 8
    assert [outcome.action for outcome in say(memories, "I live in Oslo", passage)] == [Action.ADDED] * 2


@pytest.mark.parametrize(
    ("facts", "news"),
    [
        (["I run a bakery", "I employ four people at my bakery"], "I closed the bakery for good"),
        (["I own a kayak", "My kayak is stored at the rowing club"], "I sold the kayak"),
    ],
)
def test_an_ending_leaves_no_fact_about_its_object_unquestioned(memories, facts, news):
    outcome = say(memories, *facts, "I have two cats", news)[-1]
    assert outcome.replaced
    assert {memory.text for memory in (*outcome.replaced, *outcome.rivals)} == set(facts)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I live in Ghent", "I rent a small studio in central Ghent"),
        ("Mum's water tablet is furosemide", "torasemide is what keeps Mum's fluid down"),
        ("Teaches two children on Sunday mornings.", "Had to give up her two Sunday pupils."),
    ],
)
def test_news_is_not_merged_behind_an_older_fact(memories, first, second):
    say(memories, first, second)
    assert second in current(memories)


@pytest.mark.parametrize(
    "texts",
    rows("""
        I own a boat -> I sold the boat trailer
        I take insulin -> I dropped my insulin pen
        I play guitar -> I sold my old guitar
        I'm allergic to cats -> I gave away my cat
    """),
    ids=" -> ".join,
)
def test_the_end_of_something_else_hides_nothing(memories, texts):
    say(memories, *texts)
    assert current(memories) == set(texts)


@pytest.mark.parametrize(
    "texts",
    rows("""
        I own the domain fern.dev -> I own the domain moss.dev
        My table is called user_events -> My table is called user_orders
        I box at welterweight -> I box at middleweight
        I am a shop steward -> Stood down as shop steward
    """),
    ids=" -> ".join,
)
def test_a_near_twin_is_not_merged_away(memories, texts):
    say(memories, *texts)
    assert texts[-1] in current(memories)


def test_one_allergy_never_ends_another(memories):
    texts = ("Teo is allergic to egg", "Teo now has a confirmed allergy to cashews instead")
    say(memories, *texts)
    assert current(memories) == set(texts)


@pytest.mark.parametrize(
    "texts",
    rows("""
        I'm a sous chef -> I'm a sous chef now
        Bin day is Tuesday. -> Bin day is now Tuesday
        I moved to Porto -> I live in Porto these days
    """),
    ids=" -> ".join,
)
def test_news_that_is_already_known_adds_no_fact(memories, texts):
    assert say(memories, *texts)[-1].action is Action.MERGED


def test_a_retracted_fact_in_other_words_waits_in_the_inbox(memories):
    memories.retract(memories.remember("I have diabetes").memory.id)
    assert memories.as_assistant("one").remember("User is diabetic").action is Action.PENDING
