"""Why two memories are linked. Links outlive an erase, so they hold a code and never words of the memory."""

REASONS = {
    "judge_changed": "Replaced automatically: it is about the same thing, and says that it changed.",
    "judge_same": "Merged automatically: it says the same in other words.",
    "judge_detail": "Refined automatically: it says the same with more detail.",
    "judge_unsure": "It may replace the other fact. Both stay current until that is settled.",
    "llm_changed": "Replaced on the word of your LLM.",
    "llm_both": "Your LLM found that both are true.",
    "dates_unclear": "The two conflict, and their dates leave open which holds now.",
    "only_for_a_while": "The two conflict, but the newer one expires, and the older may hold again after it.",
    "devices_disagree": "Two devices judged this pair differently.",
    "open_question": "It may replace the other fact, as the one before it may have.",
    "chain": "It is the next step in the same history.",
    "said_again": "It was said again after the change.",
    "plan_dropped": "The plan that would have replaced it was dropped.",
    "tidying": "Found while tidying: the two may conflict.",
    "duplicate": "Found while tidying: the two seem to say the same.",
    "assistant_said": "An assistant said so.",
    "person_said": "You said so.",
}


def explain(code: str) -> str:
    """A later version may have written a code that this one does not know."""
    return REASONS.get(code, "")
