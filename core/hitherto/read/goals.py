"""Goals, the steps towards each, and whether it is still heard of."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby

from hitherto.model import APPROVED, Filter, Memory, State
from hitherto.read.matter import matrix, shortened, stem, telling_words
from hitherto.store import timeline
from hitherto.store.reader import Reader
from hitherto.times import now


def _phrases(listed: str) -> list[str]:
    return [phrase.replace("_", " ") for phrase in listed.split()]


QUIET_AFTER = timedelta(days=60)
_STATES = ("active", "quiet", "reached", "dropped")
_MOST_READ = 600
_MOST_GOALS = 50
_CLOSE = 0.55
_CLOSE_WITH_A_WORD = 0.3
_AIMS = _phrases(
    "goal goals aim aims aiming ambition resolution dream_is dreams_of training_for trains_for saving_for "
    "saving_up working_towards working_toward towards_a studying_for preparing_for revising_for plan_to "
    "plans_to planning_to hope_to hopes_to hoping_to trying_to intend_to intends_to determined_to "
    "learning teaching_myself signed_up_for working_up_to"
)
_WISHES = ("want to", "wants to", "would like to")
_STEPS = _phrases(
    "finished completed passed reached achieved managed ran swam cycled walked lifted lost saved hit "
    "can_now so_far personal_best halfway up_to down_to paid_off written practised practiced did_my_first "
    "gave_up given_up"
)
_AIM = re.compile(rf"(?i)\b(?<!machine )(?<!deep )(?:{'|'.join(_AIMS)})\b")
_WISH = re.compile(rf"(?i)\b(?:{'|'.join(_WISHES)})\b")
_SOMEBODY_ELSE = re.compile(
    r"(?!User|He |She |Also|Still|Now|Really)[A-Z][a-z]+ (?:wants|hopes|plans|aims|is)\b"
)
_STEP = re.compile(rf"(?i)\b(?:{'|'.join(_STEPS)})\b")
_REACHED = re.compile(r"(?i)\b(?:finished|completed|passed|reached|achieved|hit|ran|swam|paid off|managed)\b")
_UNDER_WAY = re.compile(
    r"(?i)\b(?:so far|halfway|not|never|almost|nearly|yet|next|chapter|week \d+)\b|n['’]t\b"
)
_DROPPED = re.compile(
    r"(?i)\b(?:g[ai]ven? up|abandoned|shelved|no longer|dropped out|pulled out|stopped|"
    r"quit (?:learning|training))\b"
)
_MEASURE = re.compile(
    r"(?i)\b(?:half[- ]|ultra[- ]?)?marathon\b|\btriathlon\b|(?-i:\b(?:[ABC][12]|N[1-5])\b)|"
    r"\b(?:chapter|grade|level|week) \d+\b|[$€£]\d[\d,.]{0,14}k?(?<![.,])|"
    r"\b\d[\d,.:]{0,14} ?(?:km|k|kg|kilos?|kilometres?|kilometers?|miles?|lbs?|pounds|minutes?|mins?|hours?|"
    r"books?|words|pages|steps|euros?|dollars|metres|meters|m|lengths|laps|push-ups|pull-ups|percent|%)(?!\w)"
)
_CUE_STEMS = {stem(word) for cue in (*_AIMS, *_WISHES, *_STEPS) for word in cue.split()} - {"run", "sav"}


@dataclass(frozen=True, slots=True)
class Goal:
    title: str  # The latest statement of the aim.
    state: str  # "active", "quiet", "reached" or "dropped".
    steps: list[Memory]  # Oldest first.
    milestones: list[str]  # A few words for each step.
    progress: str  # "5 km -> 10 km -> half marathon"; empty while there is one step.
    last_heard: datetime


def goals(reader: Reader, where: Filter) -> list[Goal]:
    """Active ones first, then by when they were last heard of."""
    where = Filter(APPROVED, where.spaces)
    with reader.db.reading():
        filed = [name for name in reader.count_by("category", where) if _is_for_goals(name)]
        pool = [
            *reader.find(Filter(APPROVED, where.spaces, filed), _MOST_READ),
            *timeline.with_words(reader, where, [*_AIMS, *_WISHES], _MOST_READ),
            *timeline.with_words(reader, where, _STEPS, _MOST_READ),
        ]
        chains = {memory.chain for memory in pool if _is_aim(memory) or _is_progress(memory)}
        facts = reader.find(Filter(APPROVED, where.spaces, chains=chains))[::-1]
        rows = matrix(reader.db, facts)
    words = [telling_words(fact.text).keys() - _CUE_STEMS | _sport(fact) for fact in facts]
    similar = rows @ rows.T

    # Each history joins the goal that it is closest to, or starts one.
    by_chain = defaultdict(list)
    for index, fact in enumerate(facts):
        by_chain[fact.chain].append(index)
    group_of: dict[int, list[int]] = {}
    for chain in by_chain.values():
        nearness = similar[chain].max(0)
        own_words = set().union(*(words[index] for index in chain))
        candidates = [int(i) for i in (nearness >= _CLOSE_WITH_A_WORD).nonzero()[0] if i in group_of]
        close = [
            i
            for i in candidates
            if own_words & words[i] or (nearness[i] >= _CLOSE and not _is_aim(facts[chain[0]]))
        ]
        group = group_of[max(close, key=lambda index: nearness[index])] if close else []
        group += chain
        group_of |= dict.fromkeys(chain, group)

    groups = ([facts[i] for i in sorted(group)] for group in {id(g): g for g in group_of.values()}.values())
    found = [_goal(steps) for steps in groups if _is_goal(steps)]
    return sorted(found, key=lambda goal: (_STATES.index(goal.state), -goal.last_heard.timestamp()))[
        :_MOST_GOALS
    ]


def _is_for_goals(category: str | None) -> bool:
    return "goal" in (category or "").lower()


def _is_aim(memory: Memory) -> bool:
    """ "I want to" is as often a preference or a request, so it counts only where it was filed as a goal."""
    is_wish = _is_for_goals(memory.category) and _WISH.search(memory.text)
    is_anothers = memory.subject or _SOMEBODY_ELSE.match(memory.text)
    return not is_anothers and bool(_AIM.search(memory.text) or is_wish) and not _DROPPED.match(memory.text)


def _is_progress(memory: Memory) -> bool:
    return not memory.subject and bool(_is_for_goals(memory.category) or _STEP.search(memory.text))


def _sport(memory: Memory) -> set[str]:
    return {"run"} if re.search(r"(?i)marathon|parkrun|\b\d+k\b|\bjog", memory.text) else set()


def _is_goal(steps: list[Memory]) -> bool:
    """An aim was stated, or something measured keeps growing or shrinking."""
    measured = [step for step in steps if _MEASURE.search(step.text) and _is_progress(step)]
    earned = [step for step in measured if _is_for_goals(step.category) or _REACHED.search(step.text)]
    return any(map(_is_aim, steps)) or (len(measured) > 1 and 2 * len(earned) > len(measured))


def _goal(steps: list[Memory]) -> Goal:
    aims = [step for step in steps if _is_aim(step) and not _DROPPED.search(step.text)]
    aim, last = (aims or steps)[-1], steps[-1]
    last_heard = max(step.last_said_at or step.written_at for step in steps)
    if (_DROPPED.search(last.text) and not _aims_to_stop(aim)) or last.state is State.PAST:
        state = "dropped"
    elif aims and aim is not last and _fulfils(last, aim):
        state = "reached"
    else:
        state = "quiet" if now() - last_heard > QUIET_AFTER else "active"
    milestones = [_milestone(step) for step in steps]
    # "Read 20 books" is not a step before "8 books so far".
    told = [step for step in steps if step is not aim or step is last] if len(steps) > 1 else []
    marks = [_milestone(step) for step in told]
    # "I finished a 10 km race and am training for a half marathon" holds two.
    if told and (cue := _AIM.search(last.text)) and (target := _MEASURE.search(last.text, cue.end())):
        marks.append(target[0])
    path = (mark for mark, _ in groupby(marks))
    return Goal(aim.text, state, steps, milestones, " -> ".join(path), last_heard)


def _aims_to_stop(aim: Memory) -> bool:
    return re.search(r"(?i)\bto (?:stop|quit|give up)\b", aim.text) is not None


def _fulfils(step: Memory, aim: Memory) -> bool:
    """Running 10 km does not fulfil a marathon, and passing A2 does not end learning Spanish."""
    if _aims_to_stop(aim) and _DROPPED.search(step.text):
        return True
    if not _REACHED.search(step.text) or _UNDER_WAY.search(step.text):
        return False
    target = _measures(aim)
    if target:
        return target[-1] in _measures(step)
    wanted = telling_words(aim.text).keys() - _CUE_STEMS
    shared = wanted & telling_words(step.text).keys()
    return "learning" not in aim.text.lower() and not _measures(step) and 2 * len(shared) > len(wanted)


def _measures(memory: Memory) -> list[str]:
    return [
        re.sub(r"(?<=\d)k$", "km", re.sub("[ ,-]", "", each.lower()))
        for each in _MEASURE.findall(memory.text)
    ]


def _milestone(step: Memory) -> str:
    measure = _MEASURE.search(step.text)
    return measure[0] if measure else shortened(step.text, 40)
