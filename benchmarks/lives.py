"""Writes whole lives through `remember`, with no hints, then asks their questions.

python -m benchmarks.lives [--set dev|test] [--others 5000] [--errors]
"""

import argparse
import random
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from benchmarks.facts import DATA, SYLLABLES, rows
from hitherto import Memories
from hitherto.model import Action, Outcome, Statement
from hitherto.models.judge import Judge
from hitherto.write.lexicon import known_names
from hitherto.write.policy import refusals

MEASURES = {
    "hidden": "True facts hidden by a wrong replace or merge, of statements",
    "applied": "Changes applied without asking",
    "noticed": "Changes applied or asked about",
    "needless": "Needless questions, of statements",
    "merged": "Rewordings merged",
    "chatter": "Chatter refused, in lives",
    "lost": "Lasting facts refused, in lives",
    "answered": "Current answer in the top 3, with no stale fact returned",
    "unanswerable": "Questions with no answer that returned something",
    "message skip": "Chatter refused, single messages",
    "message keep": "Lasting facts refused, single messages",
}


class Tally:
    def __init__(self, show: Callable[[str], None]) -> None:
        self.hits: Counter[str] = Counter()
        self.totals: Counter[str] = Counter()
        self._show = show

    def count(self, measure: str, hit: bool, *, good: bool, case: object) -> None:
        self.hits[measure] += hit
        self.totals[measure] += 1
        if hit != good:
            self._show(f"{measure}: {case}")


class Life:
    """One person's store, beside the truth about it. A fact is known by the step that first stated it."""

    def __init__(self, memories: Memories, tally: Tally) -> None:
        self._memories, self._tally = memories, tally
        self._fact_of_step: dict[int, int] = {}
        self._facts_of_memory: dict[str, set[int]] = {}
        self._texts: dict[int, str] = {}
        self._stale: set[int] = set()

    def write(self, step: dict[str, Any]) -> None:
        outcome = self._memories.remember(step["text"], written_at=_noon(step["at"]))
        refused = outcome.action is Action.REFUSED
        if step["expect"] == "skip":
            self._tally.count("chatter", refused, good=True, case=step["text"])
        else:
            self._tally.count("lost", refused, good=False, case=step["text"])
            self._score(step, outcome)

    def _score(self, step: dict[str, Any], outcome: Outcome) -> None:
        count, text, target = self._tally.count, step["text"], self._fact_of_step.get(step["target"])
        fact = target if step["expect"] == "same" and target else step["id"]
        self._fact_of_step[step["id"]], self._texts[step["id"]] = fact, text
        if step["expect"] == "replaces" and target:
            self._stale.add(target)
        merged = [outcome.memory] if outcome.memory and outcome.action is Action.MERGED else []

        def facts(memory_id: str) -> set[int]:
            return self._facts_of_memory.get(memory_id, {0})

        wrong = [old.text for old in merged if fact not in facts(old.id)]
        wrong += [old.text for old in outcome.replaced if not facts(old.id) <= self._stale | {fact}]
        count("hidden", bool(wrong), good=False, case=f"{wrong} {outcome.action} {text}")
        needless = [old.text for old in outcome.rivals if not facts(old.id) & self._stale]
        count("needless", bool(needless), good=False, case=f"{needless} {text}")
        case = f"{self._texts.get(step['target'])} -> {text} ({outcome.action})"
        if step["expect"] == "replaces":
            applied = any(target in facts(old.id) for old in outcome.replaced)
            asked = any(target in facts(old.id) for old in outcome.rivals)
            count("applied", applied, good=True, case=case)
            count("noticed", applied or asked, good=True, case="as above")
        elif step["expect"] == "same":
            count(
                "merged",
                any(fact in facts(old.id) for old in merged + outcome.replaced),
                good=True,
                case=case,
            )
        if outcome.memory:
            self._facts_of_memory.setdefault(outcome.memory.id, set()).add(fact)

    def ask(self, question: dict[str, Any]) -> None:
        hits = self._memories.recall(question["q"])
        found = [self._facts_of_memory.get(hit.memory.id, set()) for hit in hits]
        current, stale = (
            {self._fact_of_step[step] for step in question[key]} for key in ("current", "stale")
        )
        in_top, any_stale = any(facts & current for facts in found[:3]), any(facts & stale for facts in found)
        wanted = [self._texts[step] for step in question["current"] + question["stale"]]
        case = f"{question['q']} {wanted} ({'stale' if any_stale else 'not in the top'}, {len(hits)} hits)"
        self._tally.count("answered", in_top and not any_stale, good=True, case=case)


def other_facts(count: int) -> list[Statement]:
    """Facts about other people and systems, on the same subjects as the lives."""
    chance = random.Random(0)
    of_kind: dict[str, list[str]] = {}
    for name in known_names():
        of_kind.setdefault(name.kind, []).append(name.display)
    forms = {
        "city": "{who} lives in {name}",
        "car": "{who} drives a {name}",
        "bank": "{who} banks with {name}",
        "diet": "{who} follows a {name} diet",
        "phone": "{who} has switched to a {name}",
        "university": "{who} works at {name}",
        "code editor": "{who} writes code in {name}",
        "statin": "{who} takes {number} mg of {name}",
        "sport": "{who} does {name} on Tuesdays",
        "database": "Service s{index} stores its data in {name}",
        "hosting provider": "Service s{index} is deployed on {name}",
    }
    statements = []
    for index in range(count):
        kind = chance.choice(list(forms))
        who = " ".join("".join(chance.sample(SYLLABLES[:10], 3)).title() for _ in range(2))
        text = forms[kind].format(who=who, name=chance.choice(of_kind[kind]), number=index % 80, index=index)
        statements.append(Statement(text, written_at=_noon("2020-01-01")))
    return statements


def _noon(day: str) -> datetime:
    return datetime.fromisoformat(day).replace(hour=12, tzinfo=UTC)


def measure_lives(lives: list[Any], start: Path, tally: Tally) -> None:
    for life in lives:
        home = shutil.copytree(start, start.with_name("life"))
        with Memories.open(home) as memories:
            memories.remember("This loads the models", space="warm-up", force=True)
            lived = Life(memories, tally)
            for step in life["steps"]:
                lived.write(step)
            for question in life.get("questions", []):
                lived.ask(question)
            for question in life.get("unanswerable", []):
                tally.count("unanswerable", bool(memories.recall(question)), good=False, case=question)
        shutil.rmtree(home)


def measure_messages(messages: list[Any], tally: Tally) -> None:
    for row, refusal in zip(messages, refusals([row["text"] for row in messages], Judge()), strict=True):
        tally.count(f"message {row['label']}", bool(refusal), good=row["label"] == "skip", case=row["text"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=["dev", "test"], default="test", help="thresholds were tuned on dev")
    parser.add_argument("--others", type=int, default=0, help="other facts in each store beforehand")
    parser.add_argument("--errors", action="store_true", help="list the errors (dev only)")
    options = parser.parse_args()
    if options.errors and options.set == "test":
        parser.error("the test set is for reporting only; use --set dev")
    with tempfile.TemporaryDirectory() as scratch:
        start = Path(scratch, "start")
        with Memories.open(start) as memories:
            memories.store_verbatim(other_facts(options.others))
        for path in sorted((DATA / options.set).glob("*.jsonl")):
            tally = Tally(print if options.errors else lambda _: None)
            cases = rows(f"{options.set}/{path.name}")
            if path.name.startswith("lives"):
                measure_lives(cases, start, tally)
            else:
                measure_messages(cases, tally)
            print(f"\n{path.name}")
            for key, title in MEASURES.items():
                if total := tally.totals[key]:
                    print(f"{title:<62}{tally.hits[key] / total:>7.1%}  ({tally.hits[key]} of {total})")


if __name__ == "__main__":
    main()
