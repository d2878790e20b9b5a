"""`context`: the block for a system prompt."""

from typing import Annotated

import typer

from hitherto.read.context import DEFAULT_BUDGET
from hitherto.read.tokens import count_tokens
from hitherto_desktop.cli.output import AsJson, print_json, say
from hitherto_desktop.cli.session import Space, opened


def context(
    query: Annotated[str | None, typer.Argument(help="Also include what bears on this.")] = None,
    budget: Annotated[int, typer.Option(help="At most this many tokens.")] = DEFAULT_BUDGET,
    space: Space = None,
    client: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only what this assistant may see.")
    ] = None,
    peek: Annotated[bool, typer.Option("--peek", help="Leave its check-ins to be offered again.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print what an assistant should know about you, for a system prompt."""
    with opened() as memories:
        view = memories.as_assistant(client) if client else memories
        text = view.context(query, budget, space=space, peek=peek)
    if as_json:
        return print_json({"text": text, "tokens": count_tokens(text), "budget": budget})
    say(*text.split("\n"))
