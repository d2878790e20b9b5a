"""The tools' arguments: what an assistant is told about them, and how they are checked."""

import json
from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from hitherto.errors import InvalidInputError
from hitherto.limits import MAX_HITS

MOST_AT_ONCE = 100
_PROBLEMS_NAMED = 3


def _as_list(value: object) -> object:
    """Models also send one string, and some clients send a list as JSON text."""
    if not isinstance(value, str):
        return value
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(value), list) and all(isinstance(each, str) for each in parsed):
            return parsed
    return [value]


Texts = Annotated[list[str], Field(min_length=1, max_length=MOST_AT_ONCE), BeforeValidator(_as_list)]
Space = Annotated[str | None, Field(description="A project's own memories. Leave out unless told of one")]


class Arguments(BaseModel):
    # A misspelt `space` that was ignored would put a fact where others read it.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @classmethod
    def checked(cls, given: dict[str, Any]) -> Self:
        required = {name for name, field in cls.model_fields.items() if field.is_required()}
        # Models fill in what they mean to leave out with null or "".
        meant = {name: value for name, value in given.items() if name in required or value not in (None, "")}
        try:
            return cls.model_validate(meant)
        except ValidationError as error:
            problems = [
                f"{json.dumps(str(problem['loc'][0])[:40])}: {problem['msg']}."
                for problem in error.errors()[:_PROBLEMS_NAMED]
            ]
            raise InvalidInputError(
                " ".join(problems), f"The arguments are: {', '.join(cls.model_fields)}."
            ) from None

    @classmethod
    def input_schema(cls) -> dict[str, Any]:
        """Plain types and no titles: every conversation pays for it, and some clients refuse unions."""
        schema = cls.model_json_schema()
        properties = {}
        for name, full in schema["properties"].items():
            flat = full.get("anyOf", [{}])[0] | full
            kept = ("type", "items", "description", "default")
            properties[name] = {key: flat[key] for key in kept if flat.get(key) is not None}
        required = {"required": schema["required"]} if "required" in schema else {}
        return {"type": "object", "properties": properties, **required}


class Remember(Arguments):
    memory: Texts = Field(description='One fact each, standing alone, as the user would say it: "I use Vim"')
    question: str | None = Field(None, description="The user's message that it came from")
    topic: str | None = Field(None, description='What it is about, such as "database"')
    replaces: str | None = Field(None, description="Id of the memory that it ends. Only with a single fact")
    valid_from: str | None = Field(None, description="When it became true, if not now (YYYY-MM-DD)")
    expires: str | None = Field(None, description="When it stops being true (YYYY-MM-DD)")
    space: Space = None


class Observe(Arguments):
    messages: Texts = Field(description="The user's own messages, word for word")
    space: Space = None


class Recall(Arguments):
    query: str = Field(description="A question, or a few words")
    limit: int = Field(8, ge=1, le=MAX_HITS)
    as_of: str | None = Field(None, description="What was true on that day (YYYY-MM-DD)")
    space: Space = None


class History(Arguments):
    id: str | None = None
    query: str | None = Field(None, description="Words that find the fact, instead of an id")
    space: Space = None


class Context(Arguments):
    query: str | None = Field(None, description="What the conversation is about, if known")
    budget: int = Field(800, description="Tokens")
    space: Space = None


class Revise(Arguments):
    id: str
    text: str | None = Field(None, description="The corrected wording")
    valid_from: str | None = Field(None, description="The corrected start (YYYY-MM-DD)")
    replaces: str | None = Field(None, description="Id of a conflicting memory that is no longer true")
    both_true: str | None = Field(
        None, description="Id of a conflicting or replaced memory that is still true"
    )
    pinned: bool | None = Field(None, description="Pinned facts are in every context")


class Retract(Arguments):
    id: str
