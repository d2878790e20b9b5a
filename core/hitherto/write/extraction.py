"""From raw user messages to the statements in them that last, each readable without its conversation."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from hitherto.model import Statement
from hitherto.times import now
from hitherto.write.clauses import Clause, clauses_of, leans_back
from hitherto.write.credentials import find_credential
from hitherto.write.date_phrases import find_phrases
from hitherto.write.dates import pin_dates, read_timing
from hitherto.write.own_words import own_sentences
from hitherto.write.policy import LONGEST_JUDGED
from hitherto.write.subjects import RELATIONS
from hitherto.write.words import is_english

KeepProbabilities = Callable[[Sequence[str]], Sequence[float]]

LONGEST_MESSAGE = 200_000  # Characters.
_MOST_SENTENCES = 200  # Of a longer text, the start and the end are read: the middle is not someone talking.
_KEEP_FROM = 0.5
_KEEP_FLAGGED_FROM = 0.05

_FIRST_PERSON = re.compile(r"(?i)\b(?:i|im|ive|my|me|we|our|us)\b")
_FOREIGN_FIRST_PERSON = re.compile(
    r"(?i)\b(?:ich|meine?|wir|je|j'\w+|mon|ma|mes|yo|mis?|soy|tengo|vivo|trabajo|eu|meu|minha|sou|tenho|moro|io|"
    r"mio|mia|sono|abito|ik|mijn|jag|jeg|jestem|mam|mój|moja|benim|saya|tôi|я|мой|моя|меня)\b|[私僕俺我]|저는|나는"
)
_SOMEONE = re.compile(
    rf"\b(?i:my|our) (?:[\w-]+ )?(?:{'|'.join(RELATIONS)})\b(?!'s)(?:,? (?!I\b)[A-Z][a-z]+)?"
    r"|^(?!(?:The|This|That|It|He|She|What|How|There|Today|Work)\b)[A-Z][a-z]+(?= (?:is|has|was|just|\w+s|\w+ed)\b)"
)
_SOMETHING = re.compile(
    r"(?i)\b(?:my|our) (?:(?!(?:and|or|but|for|to|in|on|at|with|that|which|is|are|has|was|i|so|from)\b)[\w'-]+\b ?){1,4}"
)
_WORRY = re.compile(
    r"(?i)(?:i'?m |i am |i feel )?(?:(?:so|really|very|quite|a bit|a little|pretty|super|kind of|feeling|getting) )*"
    r"(?:(?P<feeling>stressed|nervous|anxious|worried|scared|terrified|panicking|stressing|freaking)(?: out)? "
    r"(?:about|over|for|of)|dreading) (?P<matter>.+)"
)
_RECURRING_EVENT = re.compile(
    r"(?i)\b(?:(?:job|dentist|doctor's|performance|driving|blood) )?(?:presentation|exam|test|interview|flight|"
    r"meeting|talk|speech|review|appointment|deadline|audition|race|demo|pitch|match|date|recital|gig)\b"
)


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    written_at: datetime | None = None
    conversation: str = ""


def dated_statement(text: str, quote: str, message: Message) -> Statement:
    said_at = message.written_at or now()
    text = re.sub(r"\bi(?=$|[ '])", "I", pin_dates(text, said_at))
    timing = read_timing(text, said_at)
    return Statement(
        text if re.match(r"[a-z]+[A-Z\d._-]", text) else text[0].upper() + text[1:],
        written_at=message.written_at,
        valid_from=timing.valid_from,
        event_at=timing.event_at,
        conversation=message.conversation,
        quote=quote,
    )


def statements_in(message: Message, keep_probabilities: KeepProbabilities) -> list[Statement]:
    """A message that holds a credential gives none: a secret may reach beyond its own sentence."""
    sentences = own_sentences(message.text)
    if len(sentences) > _MOST_SENTENCES:
        sentences = sentences[: _MOST_SENTENCES // 2] + sentences[-_MOST_SENTENCES // 2 :]
    english, foreign = [], []
    for sentence in dict.fromkeys(sentences):
        if not _FOREIGN_FIRST_PERSON.search(sentence) or is_english(sentence):
            english.append(sentence)
        elif not sentence.endswith(("?", "？")) and 8 <= len(sentence) <= LONGEST_JUDGED:
            foreign.append(sentence)
    clauses = _standing_alone([clause for sentence in english for clause in clauses_of(sentence)])
    statements = []
    for clause in clauses:
        if parts := _event_and_worry(clause.text):
            statements += [dated_statement(text, quote, message) for text, quote in parts]
        elif _may_last(clause.text) and keep_probabilities([clause.text])[0] >= _threshold(clause):
            statements.append(dated_statement(clause.text, clause.quote, message))
    # The judge cannot tell chatter from fact in other languages, so the person does, in the inbox.
    statements += [replace(dated_statement(text, text, message), pending=True) for text in foreign]
    if statements and find_credential(message.text):
        return []
    return list({statement.text: statement for statement in statements}.values())


def _may_last(text: str) -> bool:
    return " " in text and len(text) <= LONGEST_JUDGED and is_english(text)


def _threshold(clause: Clause) -> float:
    return _KEEP_FLAGGED_FROM if clause.flagged and _FIRST_PERSON.search(clause.text) else _KEEP_FROM


def _standing_alone(clauses: list[Clause]) -> list[Clause]:
    """Gives each pronoun its meaning: by naming whom it stands for, or by keeping its clause with the last."""
    alone: list[Clause] = []
    previous: Clause | None = None
    for clause in clauses:
        if clause.stated and previous and leans_back(clause.text):
            if named := _with_referent(clause.text, previous):
                clause = replace(clause, text=named)
            elif previous.stated and len(previous.text) + len(clause.text) < LONGEST_JUDGED // 2:
                clause = Clause(
                    f"{previous.text}. {clause.text}",
                    f"{previous.quote}. {clause.quote}",
                    previous.flagged or clause.flagged,
                )
                alone.pop()
        if clause.stated:
            alone.append(clause)
        previous = clause
    return alone


def _with_referent(text: str, previous: Clause) -> str | None:
    people: list[str] = _SOMEONE.findall(previous.text)
    things = [] if previous.stated else _SOMETHING.findall(previous.text)
    if len(people) == 1 and (pronoun := re.search(r"(?i)\b(?:s?he|him|his|her)\b", text)):
        name = people[0]
        owns = pronoun[0].lower() == "his" or (
            pronoun[0].lower() == "her" and re.match(r" (?!(?:a|an|the|to|for|in|on|at|every|last)\b)\w", text[pronoun.end() :])
        )  # fmt: skip
        name += "'s" if owns else ""
    elif len(things) == 1 and (pronoun := re.search(r"(?i)\b(?:it|them|they)\b", text)):
        name = things[0].strip()
    else:
        return None
    if re.match(r"(?i)my |our ", name):
        name = name[0].lower() + name[1:]
    rest = text[pronoun.end() :]
    if pronoun[0].lower() in ("he", "she", "it") and rest.startswith("'s"):
        rest = (" has" if re.match(r"'s (?:been|got|had)\b", rest) else " is") + rest[2:]
    return text[: pronoun.start()] + name + rest.replace("'re ", " are ", 1 if rest.startswith("'re") else 0)


def _event_and_worry(text: str) -> list[tuple[str, str]]:
    """ "I'm stressed about my talk tomorrow": the talk will pass, and the feeling about talks may not."""
    worry = _WORRY.fullmatch(text)
    date = worry and next(find_phrases(worry["matter"]), None)
    if (
        not worry
        or not date
        or (read_timing(f"I have {worry['matter']}".replace("'s ", " "), now()).event_at is None)
    ):
        return []
    matter, (start, end) = worry["matter"], date.match.span()
    when = f"{date.preposition} {date.match[0]}" if date.preposition in ("on", "in") else date.match[0]
    event = matter[: start - len(when) + len(date.match[0])].strip(" ,")
    if matter.startswith("'s ", end):
        event, end = f"the {matter[end + 3 :]}", len(matter)
    event = re.sub(r" (?:that )?(?:is|i have|coming up)$", "", event, flags=re.IGNORECASE)
    if not event or re.search(r"(?i)\b(?:i|that|what|how|whether)\b", event):
        return []
    when += matter[end:] if re.fullmatch(r" at [\w: ]{1,10}", matter[end:]) else ""
    feeling = (worry["feeling"] or "").lower()
    feeling = (
        feeling if feeling.endswith(("ed", "ous")) else "stressed" if feeling == "stressing" else "anxious"
    )
    kind = None if re.search(r"(?<!doctor)'s\b", event) else _RECURRING_EVENT.search(event)
    if kind:
        lasting = f"I get {feeling} about {kind[0].lower()}{'es' if kind[0].endswith('ch') else 's'}"
    else:
        lasting = f"I am {feeling} about {event}"
    if re.match(r"\w+ing\b", event):
        dated = f"I am {event} {when}"
    elif kind and (own := re.match(r"(?i)(?:my|the|this|an?) (.+)", event)):
        dated = f"I have {'an' if own[1][0].lower() in 'aeiou' else 'a'} {own[1]} {when}"
    else:
        dated = f"{event} is {when}"
    return [(dated, matter), (lasting, text)]
