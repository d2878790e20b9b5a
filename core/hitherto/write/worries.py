"""Parts a worry from the dated event that it is about: the talk will pass, and the fear of talks may not."""

import re

from hitherto.times import now
from hitherto.write.date_phrases import find_phrases
from hitherto.write.dates import read_timing

_WORRY = re.compile(
    r"(?i)(?:i'?m |i am |i feel )?"
    r"(?:(?:so|really|very|quite|a bit|a little|pretty|super|kind of|feeling|getting) ){0,4}"
    r"(?:(?P<feeling>stressed|nervous|anxious|worried|scared|terrified|panicking|stressing|freaking)"
    r"(?: out)? (?:about|over|for|of)|dreading) (?P<matter>.+)"
)
_EVENT_THEN_WORRY = re.compile(
    r"(?i)(?P<event>(?:(?:i|we)(?: have|'ve got) (?:an?|my|our)|my) (?P<matter>.+?))(?:,? and|[.,]) "
    r"(?P<worry>i(?:'?m| am) .+) it"
)
# One has many of these in a life, unlike a wedding or an operation.
_RECURRING = re.compile(
    r"(?i)\b(?:(?:job|dentist|doctor's|performance|driving|blood) )?(?:presentation|exam|test|interview|"
    r"flight|meeting|talk|speech|review|appointment|deadline|audition|race|demo|pitch|match|recital|gig)\b"
)


def event_and_worry(text: str) -> list[tuple[str, str]]:
    """The two statements, each with its quote, or none if the text is of another kind."""
    if told := _EVENT_THEN_WORRY.fullmatch(text):
        parts = event_and_worry(f"{told['worry']} my {told['matter']}")
        return parts and [(told["event"], told["event"]), (parts[1][0], f"{told['worry']} it")]
    worry = _WORRY.fullmatch(text)
    if not worry or not (dated := _event_and_date(worry["matter"])):
        return []
    event, when = dated
    feeling = (worry["feeling"] or "").lower()
    feeling = feeling if feeling.endswith(("ed", "ous")) else "stressed" if "stress" in feeling else "anxious"
    lasting, coming = f"I am {feeling} about {event}", f"{event} is {when}"
    if not re.search(r"(?<!doctor)'s\b", event) and (kind := _RECURRING.search(event)):
        lasting = f"I get {feeling} about {kind[0].lower()}{'es' if kind[0].endswith('ch') else 's'}"
        if own := re.match(r"(?i)(?:my|the|this|an?) (.+)", event):
            coming = f"I have {'an' if own[1][0].lower() in 'aeiou' else 'a'} {own[1]} {when}"
    if re.match(r"\w+ing\b", event):
        coming = f"I am {event} {when}"
    quote = text[: worry.start("matter") + len(event)] if worry["matter"].startswith(event) else text
    return [(coming, worry["matter"]), (lasting, quote)]


def _event_and_date(matter: str) -> tuple[str, str] | None:
    date = next(find_phrases(matter), None)
    if not date:
        return None
    end = date.match.end()
    when = f"{date.preposition} {date.match[0]}" if date.preposition in ("on", "in") else date.match[0]
    event, rest = matter[: end - len(when)].strip(" ,"), matter[end:]
    if rest.startswith("'s "):  # "Tomorrow's interview".
        event, rest = f"the {rest[3:]}", ""
    event = re.sub(r"(?i) (?:that )?(?:is|i have|coming up)$", "", event)
    is_thing = re.match(r"(?i)(?:my|our|the|this|an?|\w+ing|\w+'s)\b", event)
    if not is_thing or re.search(r"(?i)\b(?:i|that|what|how|whether)\b", event):
        return None
    # Words after the date go with the event, unless they start another thought.
    if rest and not re.fullmatch(r" (?:at|with|in|to|for) [\w:' ]{1,40}", rest):
        return None
    return (event, when + rest) if read_timing(f"The exam is {when}", now()).event_at else None
