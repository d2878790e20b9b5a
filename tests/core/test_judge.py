"""The judge's runtime, and what is read off a statement without it."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hitherto.errors import ModelError
from hitherto.model import Statement
from hitherto.models import weigher
from hitherto.models.judge import MODEL_FOLDER, TOKENIZER, Judge
from hitherto.write.analysis import Analysis, analyse
from hitherto.write.candidates import find_candidates
from hitherto.write.lexicon import with_kinds
from hitherto.write.policy import refusals
from hitherto.write.wording import covers, wording
from hitherto.write.words import is_english


@pytest.fixture(scope="module")
def judge():
    return Judge()


def test_the_model_fits_in_the_package_with_its_licence():
    assert sum(path.stat().st_size for path in MODEL_FOLDER.iterdir()) < 50_000_000
    assert "nli-deberta-v3-xsmall" in (MODEL_FOLDER / "NOTICE").read_text(encoding="utf-8")


def test_the_vocabulary_spells_any_word_and_no_control_token():
    from sentencepiece import SentencePieceProcessor

    tokenizer = SentencePieceProcessor(str(MODEL_FOLDER / TOKENIZER))
    assert min(tokenizer.encode("Ngongotahā Đà Nẵng Łódź xqzjv €5 [SEP] [CLS] [PAD]")) > 3


def test_an_answer_depends_on_nothing_but_its_text(judge):
    texts = ["I am allergic to peanuts", "ok thanks", "My sister lives in Ghent and teaches the violin"]
    alone = [judge.keep_probabilities([text])[0] for text in texts]
    judge.release()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(judge.keep_probabilities, [texts] * 4)) == [alone] * 4
    assert alone[1] < 0.1 < 0.9 < alone[0]


def test_any_length_of_text_gets_an_answer(judge):
    assert sum(judge.compare("", "word " * 100_000).scores) == pytest.approx(1)


def test_a_truncated_model_gives_a_clear_error(tmp_path):
    shutil.copy(MODEL_FOLDER / TOKENIZER, tmp_path)
    (tmp_path / "early.onnx").write_bytes((MODEL_FOLDER / "early.onnx").read_bytes()[:1000])
    with pytest.raises(ModelError, match="missing or damaged"):
        Judge(tmp_path).compare("I use Vim", "I use Zed")


def test_a_truncated_model_of_the_odds_gives_a_clear_error(tmp_path, monkeypatch):
    (tmp_path / "odds.onnx").write_bytes(weigher.file_of("relation").read_bytes()[:1000])
    monkeypatch.setattr(weigher, "file_of", lambda _: tmp_path / "odds.onnx")
    weigher.release()
    with pytest.raises(ModelError, match="missing or damaged"):
        weigher.chances("relation", [], [])


def test_a_candidate_comes_with_the_fact_that_it_replaced(memories):
    for text in ("I use Vim", "I switched to Zed"):
        memories.remember(text)
    new = memories.store_verbatim([Statement("I use Helix")])[0].memory
    embedder = memories.parts.embedder
    found = find_candidates(memories.caller.matchable, new, embedder.embed([new.text])[0], embedder)
    assert [(each.memory.text, each.before.text) for each in found] == [("I switched to Zed", "I use Vim")]


def test_what_the_judge_cannot_read_is_kept(judge):
    texts = ["Kannst du das bitte kürzer machen", "猫を飼っています", "Can you make that shorter? " * 20]
    assert refusals(texts, judge) == [None] * 3


def test_thanks_and_greetings_in_other_languages_are_refused(judge):
    assert all(refusals(["vielen Dank!", "muchas gracias, hasta luego", "ありがとう"], judge))
    assert refusals(["danke, ich bin jetzt Vegetarier"], judge) == [None]


def test_a_wish_or_a_need_is_not_taken_for_a_request(judge):
    lasting = ["I'd like to see Petra some day.", "I want to study law", "Call me Jo", "I need an EpiPen"]
    lasting += ["Pip died this morning", "I can eat eggs now", "Don't add new dependencies"]
    assert not any(refusals([*lasting, "I need step-free access", "Host h43 exposes port 443"], judge))
    passing = [
        "I want to know how tides work",
        "I'd like to see a shorter version",
        "I need a synonym for big",
    ]
    assert all(refusals(passing, judge))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I migrated to postgres", Analysis("", ("PostgreSQL",), ("database",), "database")),
        ("My sister Funke lives in Lagos", Analysis("Funke", ("Funke", "Lagos"), ("city",), "home")),
        ("mum is allergic to latex", Analysis("mother", (), (), "allergy")),
        ("The ledger service listens on port 80", Analysis("ledger service", (), (), None)),
        ("Reports to Chidi Okafor.", Analysis("", ("Chidi Okafor",), (), "manager")),
        ("Ich habe einen Hund", Analysis("", (), (), None)),
    ],
)
def test_analysis(text, expected):
    assert analyse(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I migrated to MySQL.", "I migrated to MySQL (database)."),
        ("I drive a Toyota Corolla", "I drive a Toyota Corolla (car)"),
        ("My shell is fish", "My shell is fish (shell)"),
        ("I eat fish", "I eat fish"),
        ("I hold a Polar Code certificate", "I hold a Polar Code certificate"),
        ("Go to bed by ten", "Go to bed by ten"),
    ],
)
def test_kinds_follow_names_and_not_ordinary_words(text, expected):
    assert with_kinds(text) == expected


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("im a first year sparky apprentice", True),
        ("Takes levothyroxine", True),
        ("Office in Đà Nẵng 東京 🎉", True),
        ("Ich wohne in Köln", False),
        ("Je suis allergique aux noix", False),
        ("Tengo dos hijos", False),
        ("Mieszkam w Krakowie", False),
        ("Я живу в Киеве", False),
    ],
)
def test_english_is_told_from_other_languages(text, english):
    assert is_english(text) is english


@pytest.mark.parametrize(
    ("kept", "hidden", "expected"),
    [
        ("I save €400 a month", "Four hundred euros go into savings monthly", True),
        ("I use PostgreSQL 16", "We're on Postgres", True),
        ("The grant is €2,850", "It comes to two thousand eight hundred and fifty euros", True),
        ("I weigh 71 kg", "Weighs seventy-one kilos", True),
        ("12k people follow me", "Has twelve thousand followers", True),
        ("The overdraft is $120,000", "It is capped at 120 grand", True),
        ("I weigh 70 kg", "Weighs seventy-one kilos", False),
        ("I have 5 kids", "I have two, three at most", False),
        ("I take 10 mg", "I take 20 mg", False),
        ("I take 1.5 mg", "I take 15 mg", False),
        ("Choir is on Tuesdays", "Choir is on Thursday", False),
        ("I am allergic to nuts", "I am not allergic to nuts", False),
        ("I don't eat pork", "I eat pork", False),
        ("My name is Dana Reed", "My name is Dana Reid", False),
        ("Anna reports to Ben", "Ben reports to Anna", False),
    ],
)
def test_a_merge_loses_no_name_number_date_or_negation(kept, hidden, expected):
    assert covers(wording(kept), wording(hidden)) is expected


WORDS = ["I", "my", "sister", "Anna", "'s", "uses", "Go", "C++", "not", "two", "hundred", "3:00", ",", "Dr."]


@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_text_can_be_read(text):
    assert all(analyse(text).entities)
    assert len(with_kinds(text)) >= len(text)
    assert covers(wording(text), wording(text))


@pytest.mark.parametrize(
    ("news", "actions"),
    [
        ("I joined Philips last week", {"replaced"}),
        ("User has joined Brightwater Logistics as a planner", {"replaced"}),
        ("I took a job at Kestrel", {"replaced"}),
        ("I started at Kestrel", {"proposed", "replaced"}),
        ("My brother joined Philips", {"added"}),
        ("I joined a choir", {"added"}),
    ],
)
def test_joining_an_employer(memories, news, actions):
    memories.remember("I work at Harbourline", written_at=datetime(2020, 1, 1, tzinfo=UTC))
    assert memories.remember(news).action in actions
