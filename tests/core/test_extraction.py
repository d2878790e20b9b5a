from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hitherto.errors import InvalidInputError
from hitherto.models.judge import Judge
from hitherto.write.extraction import LONGEST_MESSAGE, Message, statements_in

SAID = datetime(2026, 6, 17, 12).astimezone()  # A Wednesday.
JUDGE = Judge()


def facts(text):
    return [statement.text for statement in statements_in(Message(text, SAID), JUDGE.keep_probabilities)]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("I live in Leeds and work at Acme as a welder.", ["I live in Leeds", "I work at Acme as a welder"]),
        ("im vegan whats a good dinner", ["I'm vegan"]),
        ("I’m on warfarin, is cranberry juice a problem?", ["I'm on warfarin"]),
        ("Since I'm lactose intolerant, what can I use instead of cream?", ["I'm lactose intolerant"]),
        ("As a paediatric nurse, how should I word this?", ["I am a paediatric nurse"]),
        ("Did I mention that I own a narrowboat?", ["I own a narrowboat"]),
        ("Can you always reply in French?", ["Always reply in French"]),
        ("My sister and I run a bakery in Ghent.", ["My sister and I run a bakery in Ghent"]),
        ("When I travel, I prefer an aisle seat.", ["When I travel, I prefer an aisle seat"]),
        ("I live in Paris. Just kidding, I live in Lille.", ["I live in Lille"]),
        ("I play the oboe", ["I play the oboe"]),
        ("I stutter. Any tips for interviews?", ["I stutter"]),
        ("Call me Sam.", ["I like to be called Sam"]),
        ("About me:\n- Two kids\n- Allergic to shellfish", ["Two kids", "Allergic to shellfish"]),
        ("Act as my running coach. I have asthma.", ["I have asthma"]),
        ("What could I cook for my brother? He is allergic to eggs.", ["My brother is allergic to eggs"]),
        ("I adopted a dog. His name is Rex.", ["I adopted a dog. His name is Rex"]),
        (
            "Why does this fail?\n```python\n# I live in Berlin\n```\nBy the way we use Postgres 16.",
            ["We use Postgres 16"],
        ),
        (
            "I have a big exam next Tuesday and I'm really nervous about it.",
            ["I have a big exam on 23 June 2026", "I get nervous about exams"],
        ),
        (
            "Really worried about my daughter's surgery on Friday. What should I pack?",
            ["My daughter's surgery is on 19 June 2026", "I am worried about my daughter's surgery"],
        ),
    ],
)
def test_each_fact_stands_alone(message, expected):
    assert facts(message) == expected


@pytest.mark.parametrize(
    "message",
    [
        "",
        "ok thanks",
        "I click the button",
        "Can you make that shorter",
        "Do I live in Paris?",
        "If I moved to Paris, I'd need to learn French. How long would that take?",
        "Pretend you are my landlord. I live in a castle and I have three children.",
        "Translate this into German: I am a doctor and I live in Hamburg.",
        "Proofread this email please\n\nHi Tom,\nI am the new head of sales at Globex.",
        "Thoughts?\n\nDear Ms Lee,\nI am a chartered surveyor.",
        'Who said "I am a vegetarian and I live in Bali"?',
        "> I work at Initech\nwho wrote that",
        "<attachment>I am a pilot.</attachment> what is this",
        "Give me a title.\n\nThe museum opened in 1902 and holds 4,000 paintings.",
        "She is allergic to nuts",
        "I have 3 apples and I eat one. How many are left?",
    ],
)
def test_what_is_not_the_users_own_fact_is_skipped(message):
    assert facts(message) == []


def test_a_move_gives_one_dated_fact_with_its_quote(memories):
    (outcome,) = memories.observe(
        "By the way I moved to Porto last week, any tips for a flat?", written_at=SAID
    )
    assert outcome.memory.text == "I moved to Porto around 10 June 2026"
    assert outcome.memory.valid_from == datetime(2026, 6, 10).astimezone()
    assert outcome.memory.source.quote == "I moved to Porto last week"


def test_a_worry_gives_an_upcoming_event_and_a_lasting_worry(memories):
    event, worry = (each.memory for each in memories.observe("I'm stressed about my presentation tomorrow"))
    assert event.upcoming
    assert (worry.text, worry.event_at) == ("I get stressed about presentations", None)
    assert worry.category == "Problems and worries"
    assert {memory.id for memory in memories.current()} == {event.id, worry.id}


def test_an_event_that_has_passed_is_still_found(memories):
    memories.observe(
        "I have a dentist appointment tomorrow", written_at=datetime(2023, 5, 15, 9).astimezone()
    )
    (hit,) = memories.recall("when was my dentist appointment?")
    assert "16 May 2023" in hit.memory.text
    assert not hit.memory.upcoming


def test_the_latest_word_comes_first_unless_the_question_names_the_other(memories):
    march = SAID.replace(month=3)
    memories.observe("I've finished five model kits so far. I'm allergic to penicillin.", written_at=march)
    memories.observe("I just wrapped up my seventh kit. I'm allergic to peanuts.", written_at=SAID)
    assert "seventh" in memories.recall("How many model kits have I finished?")[0].memory.text
    assert "penicillin" in memories.recall("Am I allergic to penicillin?")[0].memory.text


def test_a_quote_holds_no_other_facts_words(memories):
    outcomes = memories.observe("I'm diabetic and I work at Acme")
    assert [outcome.memory.source.quote for outcome in outcomes] == ["I'm diabetic", "I work at Acme"]


def test_a_message_with_a_credential_is_refused_and_in_no_file(memories, tmp_path):
    message = "I live in Graz. My password is\nzx81-Spectrum"
    (outcome,) = memories.observe(message)
    assert outcome.action == "refused"
    assert memories.extract([Message(message)]) == [[]]
    assert not any(b"zx81" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_another_language_waits_in_the_inbox(memories):
    (outcome,) = memories.observe("Ich wohne in Köln. Wie ist das Wetter?")
    assert (outcome.action, outcome.memory.text) == ("pending", "Ich wohne in Köln.")


def test_an_oversized_message_is_refused(memories):
    with pytest.raises(InvalidInputError, match="limit"):
        memories.observe("a" * (LONGEST_MESSAGE + 1))


PIECES = "I|I'm|my|sister|she|it|and|but|,|.|?|:|\n|\"|```|<a>|</a>|btw|stressed about|tomorrow|since|(|if"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=14).map(" ".join))
def test_any_jumble_gives_only_whole_statements(message):
    for statement in statements_in(Message(message, SAID), lambda texts: [1.0] * len(texts)):
        assert statement.text.strip()
        assert statement.quote.strip()
        assert statement.text.isprintable()
