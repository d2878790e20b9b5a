"""Saves what lasts from raw messages: with the LLM if one is set up and works, otherwise with the judge."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from hitherto.errors import InvalidInputError
from hitherto.limits import checked_time
from hitherto.model import Action, Outcome, Progress, Statement, no_progress
from hitherto.models.judge import Judge
from hitherto.models.llm import Llm
from hitherto.read.frame import without_own_lines
from hitherto.write import extraction
from hitherto.write.credentials import find_credential
from hitherto.write.extraction import LONGEST_MESSAGE, Message
from hitherto.write.llm_help import extract_with


def extract(
    messages: Sequence[Message], judge: Judge, llm: Llm, progress: Progress = no_progress
) -> list[list[Statement]]:
    """For each message, its lasting statements. A message that holds a credential gives none."""
    uses_llm = llm.config is not None
    found = []
    for done, message in enumerate(messages):
        progress(done, len(messages))
        found.append(_extract(message, judge, llm if uses_llm else None)[0])
    progress(len(messages), len(messages))
    return found


def _extract(message: Message, judge: Judge, llm: Llm | None) -> tuple[list[Statement], bool]:
    """The statements, and whether they come from the LLM."""
    if (said := without_own_lines(message.text)) != message.text:
        if not said or find_credential(message.text):
            return [], False
        message = replace(message, text=said)
    if llm and not find_credential(message.text) and (statements := extract_with(llm, message)) is not None:
        return statements, True
    return extraction.statements_in(message, judge.keep_probabilities), False


def observe(
    message: Message, judge: Judge, llm: Llm, write: Callable[[list[Statement]], list[Outcome]]
) -> list[Outcome]:
    """One outcome for each fact in the message, so none for chatter."""
    if len(message.text) > LONGEST_MESSAGE:
        raise InvalidInputError(
            f"The message has {len(message.text):,} characters, and the limit is {LONGEST_MESSAGE:,}.",
            "Pass what the user wrote, without attached files.",
        )
    if message.written_at is not None:
        checked_time(message.written_at)
    if kind := find_credential(message.text):
        reason = f"The message holds {kind}, so none of it was saved."
        return [Outcome(Action.REFUSED, None, reason, holds_credential=True)]
    uses_llm = llm.config is not None
    statements, from_llm = _extract(message, judge, llm if uses_llm else None)
    outcomes = write(statements) if statements else []
    if uses_llm and not from_llm and (status := llm.status()).state == "failing":
        return [replace(outcome, reason=f"{outcome.reason} {status.detail}") for outcome in outcomes]
    return outcomes
