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
from hitherto.write.categories import Categories
from hitherto.write.credentials import find_credential
from hitherto.write.extraction import LONGEST_MESSAGE, Message
from hitherto.write.llm_help import extract_with


class Observer:
    def __init__(self, judge: Judge, llm: Llm, categories: Categories) -> None:
        self._judge = judge
        self._llm = llm
        self._categories = categories

    def extract(self, messages: Sequence[Message], progress: Progress = no_progress) -> list[list[Statement]]:
        """For each message, its lasting statements. A message that holds a credential gives none."""
        uses_llm = self._llm.config is not None
        found = []
        for done, message in enumerate(messages):
            progress(done, len(messages))
            found.append(self._extract(message, uses_llm)[0])
        progress(len(messages), len(messages))
        return found

    def observe(self, message: Message, write: Callable[[list[Statement]], list[Outcome]]) -> list[Outcome]:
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
        uses_llm = self._llm.config is not None
        statements, from_llm = self._extract(message, uses_llm)
        outcomes = write(statements) if statements else []
        if uses_llm and not from_llm and (status := self._llm.status()).state == "failing":
            return [replace(outcome, reason=f"{outcome.reason} {status.detail}") for outcome in outcomes]
        return outcomes

    def _extract(self, message: Message, uses_llm: bool) -> tuple[list[Statement], bool]:
        """The statements, and whether they come from the LLM."""
        if (said := without_own_lines(message.text)) != message.text:
            if not said or find_credential(message.text):
                return [], False
            message = replace(message, text=said)
        may_send = uses_llm and not find_credential(message.text)
        if may_send and (statements := extract_with(self._llm, self._categories, message)) is not None:
            return statements, True
        return extraction.statements_in(message, self._judge.keep_probabilities), False
