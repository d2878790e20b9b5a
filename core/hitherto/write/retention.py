"""Rules that expire or erase old memories. There are none until the owner adds one.

They belong to this device, so that no import, backup or other device can start erasing. What they do syncs.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from itertools import filterfalse
from typing import Any, Literal

from hitherto.caller import Caller
from hitherto.errors import InvalidInputError, NotFoundError
from hitherto.limits import checked_space
from hitherto.model import PERSON, READABLE, Author, Filter, Memory, Progress, Rank, State, no_progress
from hitherto.read.phrases import counted
from hitherto.store import housekeeping
from hitherto.store.category_names import was_renamed_elsewhere
from hitherto.store.links import linked_chains
from hitherto.store.scrub import scrub_if_due
from hitherto.times import format_day, now, to_iso
from hitherto.write import erasure
from hitherto.write.categories import Categories
from hitherto.write.watch import Watch

DAYS = range(1, 36_501)
_RULES = "retention.rules"
# The lowest rank, so that an expiry date from the owner or an assistant always wins.
_AUTHOR = Author(Rank.JUDGE, "Retention")


@dataclass(frozen=True, slots=True)
class Rule:
    action: Literal["expire", "erase"]
    days: int
    category: str | None = None
    space: str | None = None

    @property
    def description(self) -> str:
        places = [self.category and f"in {self.category}", self.space and f"in the space {self.space}"]
        where = " ".join(filter(None, places))
        return (
            f"{self.action.title()} memories {where} {counted(self.days, 'day')} after they were last said."
        )


@dataclass(frozen=True, slots=True)
class Due:
    rule: Rule
    memories: list[Memory]


@dataclass(frozen=True, slots=True)
class _Agreed:
    """A rule, and when the owner last saw what it would take."""

    rule: Rule
    at: datetime
    bookmark: str


class Retention:
    def __init__(self, caller: Caller) -> None:
        self._asker = caller
        self._owner = Caller(caller.parts, PERSON)
        self._db = caller.parts.db
        self._settings = caller.parts.settings
        self._watch = Watch(self._settings, self._db)

    def rules(self) -> list[Rule]:
        self._asker.require_person("see the retention rules")
        return [agreed.rule for agreed in self._load()]

    def preview(self, rule: Rule | None = None) -> list[Due]:
        """What this rule, or else each rule in force, would take now. Pinned memories are never taken."""
        self._asker.require_person("see the retention rules")
        rules = [self._checked(rule)] if rule else self.rules()
        return [self._due(each, self._old(each, now())) for each in rules]

    def add(self, rule: Rule) -> Rule:
        """Show its preview first. It takes the place of a rule for the same action and memories."""
        self._asker.require_person("set a retention rule")
        rule = self._checked(rule)
        with self._db.writing():
            kept = [agreed for agreed in self._load() if replace(agreed.rule, days=rule.days) != rule]
            if not kept:
                self._watch.restart()
            self._save([*kept, self._agreed(rule)])
        return rule

    def remove(self, rule: Rule) -> None:
        self._asker.require_person("remove a retention rule")
        with self._db.writing():
            if rule not in self.rules():
                raise NotFoundError("There is no such retention rule.", "See `hitherto retention`.")
            self._save([agreed for agreed in self._load() if agreed.rule != rule])

    def apply(self, progress: Progress = no_progress) -> list[Due]:
        """Take what `preview` shows, now. It also ends a pause."""
        self._asker.require_person("apply the retention rules")
        with self._db.writing():
            rules = self.rules()
            self._watch.resume()
            self._save([self._agreed(rule) for rule in rules])
            taken = [self._take(rule, self._old(rule, now()), progress) for rule in rules]
        scrub_if_due(self._db)
        return taken

    @property
    def paused(self) -> str | None:
        rules = self._load()
        if renamed := next(filter(self._may_have_another_use, rules), None):
            return (
                f"Retention is paused in {renamed.rule.category}, which was renamed elsewhere. "
                "If the rule still fits it, check the preview and apply the rules."
            )
        if not rules or (last := self._watch.jumped_from()) is None:
            return None
        return (
            f"Retention is paused, because the date jumped from {format_day(last)} to {format_day(now())}. "
            "If today's date is right, check the preview and apply the rules."
        )

    def run_unattended(self) -> None:
        """For the hourly chores. Today's date and a memory's own can both be wrong, so it trusts neither."""
        if not self._load():
            return
        with self._db.writing():
            if self._watch.jumped_from() is not None:
                return
            self._watch.note()
            for agreed in filterfalse(self._may_have_another_use, self._load()):
                moment = min(now(), max(agreed.at, self._watch.settled_time() or agreed.at))
                # What arrived or changed after the preview, such as an old chat, gets its full time here.
                previewed = housekeeping.seq_of(self._db, agreed.bookmark)
                seen = max(previewed, self._watch.seq_at(moment - timedelta(agreed.rule.days)))
                recent = housekeeping.changed_after(self._db, seen, except_by=_AUTHOR.name)
                self._take(
                    agreed.rule, [each for each in self._old(agreed.rule, moment) if each not in recent]
                )
        scrub_if_due(self._db)

    def _may_have_another_use(self, agreed: _Agreed) -> bool:
        """Whoever turned "Notes" into "Therapy" on another device could not see this rule."""
        if not agreed.rule.category:
            return False
        label = self._settings.category_names().label_of(agreed.rule.category)
        return was_renamed_elsewhere(self._db, label, housekeeping.seq_of(self._db, agreed.bookmark))

    def _old(self, rule: Rule, moment: datetime) -> list[str]:
        expires = rule.action == "expire"
        where = Filter(
            states=[State.CURRENT] if expires else READABLE,
            spaces=[rule.space] if rule.space else None,
            categories=[rule.category] if rule.category else None,
            pinned=False,
        )
        ids = housekeeping.unheard_since(
            self._owner.reader, where, moment - timedelta(rule.days), unending=expires
        )
        # What the owner has brought back is not expired again.
        brought_back = housekeeping.set_before_by(self._db, ids, _AUTHOR.name) if expires else ()
        return [each for each in ids if each not in brought_back]

    def _take(self, rule: Rule, ids: list[str], progress: Progress = no_progress) -> Due:
        due = self._due(rule, ids)
        if ids and rule.action == "erase":
            erasure.erase_exactly(self._owner, due.memories, progress)
        elif ids:
            draft = Caller(self._owner.parts, _AUTHOR).draft()
            for memory_id in ids:
                draft.set(memory_id, expires_at=now())
            draft.commit(progress)
        return due

    def _due(self, rule: Rule, ids: list[str]) -> Due:
        """A fact is erased with its merged wordings. Another memory in the same words has its own time."""
        taken = set(ids)
        for chain in linked_chains(self._db, set(ids)) if rule.action == "erase" else ():
            for fact, wordings in chain.wordings.items():
                if any(wording.pinned for wording in wordings):
                    taken.discard(fact)
                elif fact in taken:
                    taken.update(wording.id for wording in wordings)
        return Due(rule, self._owner.reader.find(Filter(READABLE, ids=taken, wordings=True)))

    def _checked(self, rule: Rule) -> Rule:
        if rule.action not in ("expire", "erase"):
            raise InvalidInputError(f"A rule cannot {rule.action!r}.", "Choose expire or erase.")
        if rule.days not in DAYS:
            raise InvalidInputError(f"A rule cannot wait {rule.days} days.", f"Give 1 to {DAYS[-1]:,} days.")
        if not rule.category and not rule.space:
            raise InvalidInputError(
                "The rule does not say which memories it is for.", "Name a category or a space."
            )
        categories = Categories(self._settings, self._owner.parts.embedder)
        category = categories.get(rule.category).name if rule.category else None
        return Rule(rule.action, int(rule.days), category, checked_space(rule.space) if rule.space else None)

    def _agreed(self, rule: Rule) -> _Agreed:
        return _Agreed(rule, now(), housekeeping.bookmark(self._db))

    def _load(self) -> list[_Agreed]:
        stored: list[dict[str, Any]] = self._settings.local(_RULES, [])
        rules = [
            _Agreed(Rule(**each["rule"]), datetime.fromisoformat(each["at"]), each["bookmark"])
            for each in stored
        ]
        return _with_categories(rules, self._settings.category_names().name_of)

    def _save(self, rules: list[_Agreed]) -> None:
        rules = _with_categories(rules, self._settings.category_names().label_of)
        self._settings.set_local(_RULES, [asdict(each) | {"at": to_iso(each.at)} for each in rules] or None)


def _with_categories(rules: list[_Agreed], convert: Callable[[str], str]) -> list[_Agreed]:
    return [
        replace(each, rule=replace(each.rule, category=each.rule.category and convert(each.rule.category)))
        for each in rules
    ]
