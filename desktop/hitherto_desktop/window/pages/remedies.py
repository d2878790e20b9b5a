"""The core's remedies name commands. In the window they name the place that does the same."""

import re

_PLACES = {
    "doctor --rebuild": "“Rebuild” in Settings",
    "doctor": "“Check now” in Settings",
    "model download": "“Download” in Settings",
    "model list": "the list of models",
    "snapshot list": "the snapshots in Settings",
    "list": "A command",
    "activity": "the Activity page",
    "inbox": "the Inbox",
    "refused": "the Inbox",
    "people": "the People and things page",
    "retention": "the rules in Settings",
    "encryption on": "“Encrypt” in Settings",
    "encryption unlock": "“Enter the recovery code”",
    "sync init": "“Start sync”",
    "sync join": "“Join”",
    "sync move": "“Change folder”",
    "sync leave": "“Leave sync”",
    "sync status": "The Sync page",
}
_COMMAND = re.compile(rf"(\b[Rr]un )?`hitherto ({'|'.join(_PLACES)})(?: FOLDER)?`")


def in_window(text: str) -> str:
    verbs = {"Run ": "Choose ", "run ": "choose ", None: ""}
    return _COMMAND.sub(lambda found: verbs[found[1]] + _PLACES[found[2]], text)
