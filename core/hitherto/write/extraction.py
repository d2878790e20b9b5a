"""From a raw user message to the statements in it that last, each readable without the conversation."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain

from hitherto.model import Statement
from hitherto.times import now
from hitherto.write.clauses import Clause, clauses_of
from hitherto.write.credentials import find_credential
from hitherto.write.cues import (
    FIRST_PERSON,
    FLEETING,
    HABIT,
    HAS_VERB,
    ORDERS,
    STANDING,
    TAKES_BACK,
    WORD_PROBLEM,
)
from hitherto.write.dates import pin_dates, read_timing
from hitherto.write.own_words import ABOUT_ME, own_paragraphs
from hitherto.write.policy import LONGEST_JUDGED
from hitherto.write.pronouns import is_bare_count, leans_back, with_person, with_thing
from hitherto.write.words import is_english
from hitherto.write.worries import event_and_worry

KeepProbabilities = Callable[[Sequence[str]], Sequence[float]]

LONGEST_MESSAGE = 200_000  # Characters.
_LONGEST_IMPERSONAL = 4  # Sentences. A longer paragraph in which the user does not appear is a document.
_KEEP_FROM = 0.7
_KEEP_FLAGGED_FROM = 0.05

_FOREIGN_FIRST_PERSON = re.compile(
    r"(?i)\b(?:ich|meine?|wir|je|j'\w+|mon|ma|mes|yo|mis?|soy|tengo|vivo|trabajo|eu|meu|minha|sou|tenho|moro|"
    r"io|mio|mia|sono|abito|ik|mijn|jag|jeg|jestem|mam|mój|moja|benim|saya|tôi|я|мой|моя|меня)\b"
    r"|[私僕俺我]|저는|나는"
)
_ABOUT_NOBODY = re.compile(r"(?i)(?:he|she|his|her|their|they(?!.*\b(?:my|our|me|us)\b))\b")
_FRAGMENT = re.compile(r"(?i)(?:in|on|at|for|with|from|to|by|about|using|given|based)\b")


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    written_at: datetime | None = None
    conversation: str = ""


def statements_in(message: Message, keep_probabilities: KeepProbabilities) -> list[Statement]:
    """A message that holds a credential gives none: a secret may reach beyond its own sentence."""
    statements = {found.text: found for found in _statements(message, keep_probabilities)}
    return [] if statements and find_credential(message.text) else list(statements.values())


def dated_statement(text: str, quote: str, message: Message) -> Statement:
    said_at = message.written_at or now()
    text = pin_dates(text, said_at)
    if is_english(text):
        text = re.sub(r"\bi(?=$|[ '])", "I", re.sub(r"\b[Ii](m|ve) ", r"I'\1 ", text))
    timing = read_timing(text, said_at)
    return Statement(
        _capitalised(text),
        written_at=message.written_at,
        valid_from=timing.valid_from,
        event_at=timing.event_at,
        conversation=message.conversation,
        quote=quote,
    )


def _capitalised(text: str) -> str:
    return text if re.match(r"[a-z]+[A-Z\d._]", text) else text[0].upper() + text[1:]


def _statements(message: Message, keep_probabilities: KeepProbabilities) -> Iterator[Statement]:
    telling = True  # So far the user has only been telling things, and has set no task.
    listing = False  # Under a heading such as "About me:".
    for paragraph in own_paragraphs(message.text):
        english = []
        for sentence in dict.fromkeys(paragraph):
            if not _FOREIGN_FIRST_PERSON.search(sentence) or is_english(sentence):
                english.append(sentence)
            elif not sentence.endswith(("?", "？")) and 8 <= len(sentence) <= LONGEST_JUDGED:
                # The judge cannot tell chatter from fact in other languages; the person does, in the inbox.
                yield replace(dated_statement(sentence, sentence, message), pending=True)
        clauses = _meant(english)
        personal = any(clause.stated and FIRST_PERSON.search(clause.text) for clause in clauses)
        sets_task = bool(clauses and re.match(rf"(?i){ORDERS}", clauses[0].text))
        is_material = not personal and (not telling or sets_task or len(paragraph) > _LONGEST_IMPERSONAL)
        found = [
            dated_statement(text, quote, message)
            for clause in _standing_alone(clauses)
            if not is_material or clause.flagged or (telling and STANDING.search(clause.text))
            for text, quote in _lasting(clause, keep_probabilities, listed=listing and telling)
        ]
        is_heading = len(paragraph) == 1 and (paragraph[0].endswith(":") or len(paragraph[0]) < 20)
        listing = listing or (is_heading and bool(ABOUT_ME.search(paragraph[0])))
        telling = telling and bool(found or is_heading) and all(clause.stated for clause in clauses)
        yield from found


def _meant(sentences: list[str]) -> list[Clause]:
    """Their clauses, less jokes and the premises of sums."""
    meant: list[list[Clause]] = []
    for sentence in sentences:
        if joke := TAKES_BACK.match(sentence):
            meant, sentence = meant[:-1], sentence[joke.end() :]
        if WORD_PROBLEM.match(sentence):
            meant = meant[:-3]
        meant.append([*clauses_of(sentence)])
    return [*chain(*meant)]


def _lasting(clause: Clause, keep_probabilities: KeepProbabilities, *, listed: bool) -> list[tuple[str, str]]:
    text = clause.text
    if " " not in text or len(text) > LONGEST_JUDGED or _ABOUT_NOBODY.match(text) or FLEETING.match(text):
        return []
    if parts := event_and_worry(text):
        return parts
    if (_FRAGMENT.match(text) and len(text) < 30 and not HAS_VERB.search(text)) or not is_english(text):
        return []
    instructs = STANDING.search(text) and re.search(r"(?i)\b(?:you|your|me)\b", text)
    flagged = listed or instructs or HABIT.match(text) or (clause.flagged and FIRST_PERSON.search(text))
    # The judge is at its best on whole sentences.
    (keep,) = keep_probabilities([f"{_capitalised(text)}."])
    return [(text, clause.quote)] if keep >= (_KEEP_FLAGGED_FROM if flagged else _KEEP_FROM) else []


def _standing_alone(clauses: list[Clause]) -> list[Clause]:
    """Gives each pronoun its meaning: names what it stands for, or keeps its clause with the last."""
    alone: list[Clause] = []
    previous: Clause | None = None
    for clause in clauses:
        if clause.stated and previous and (leans_back(clause.text) or is_bare_count(clause.text)):
            named = with_person(clause.text, previous.text)
            if named := named or (None if previous.stated else with_thing(clause.text, previous.text)):
                clause = replace(clause, text=named)
            elif previous.stated and len(previous.text) + len(clause.text) < LONGEST_JUDGED * 0.6:
                text, quote = (
                    f"{previous.text}. {_capitalised(clause.text)}",
                    f"{previous.quote}. {clause.quote}",
                )
                clause = Clause(text, quote, previous.flagged or clause.flagged)
                alone.pop()
        if clause.stated:
            alone.append(clause)
        previous = clause
    return alone
