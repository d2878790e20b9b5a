"""One memory for all of a person's AI assistants."""

from hitherto.errors import HithertoError
from hitherto.memories import Memories
from hitherto.model import Action, Filter, Grant, Hit, Memory, Outcome, Relation, State, Statement, Status

__all__ = [
    "Action",
    "Filter",
    "Grant",
    "Hit",
    "HithertoError",
    "Memories",
    "Memory",
    "Outcome",
    "Relation",
    "State",
    "Statement",
    "Status",
]
