"""News that something is over, which may end several facts: "I left Acme", "I sold the boat"."""

import re

_OVER = re.compile(
    r"(?i)\b(?:left|quit|resigned|retired|fired|laid off|last day|graduated|finished|ended|closed|shut down|"
    r"sold|cancell?ed|called off|stopped|g[ai]ven? (?:up|away|back)|no longer|any ?more|got rid|dropped|"
    r"(?:moved|took me|came) off|moved out|split up|broke up|divorced|died|passed away)\b"
)


def tells_of_an_end(text: str) -> bool:
    return _OVER.search(text) is not None
