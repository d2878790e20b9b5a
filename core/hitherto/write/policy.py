"""Whether a statement is worth keeping. Losing a fact is worse than keeping chatter, so doubt keeps it."""

from collections.abc import Sequence

from hitherto.models.judge import Judge
from hitherto.write.words import is_english

LONGEST_JUDGED = 400  # Characters. The judge was not trained on longer passages.
_REFUSE_BELOW = 0.35


def can_judge(text: str) -> bool:
    return len(text) <= LONGEST_JUDGED and is_english(text)


def refusals(texts: Sequence[str], judge: Judge) -> list[str | None]:
    """For each text, why it is not kept, or None to keep it."""
    return [_refusal(text, judge) for text in texts]


def _refusal(text: str, judge: Judge) -> str | None:
    if not any(character.isalnum() for character in text):
        return "It has no words to remember."
    if not can_judge(text) or judge.keep_probabilities([text])[0] >= _REFUSE_BELOW:
        return None
    if text.rstrip().endswith("?"):
        return "It reads as a question, not as a lasting fact."
    return "It reads as small talk, a passing remark or a one-off request, not as a lasting fact."
