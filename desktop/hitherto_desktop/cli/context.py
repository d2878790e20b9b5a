"""`context`: the block for a system prompt."""

import click

from hitherto.read.tokens import DEFAULT_BUDGET, count_tokens
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, say
from hitherto_desktop.cli.parsing import command
from hitherto_desktop.cli.session import opened


@command("context", examples=["context --budget 400", 'context "planning a trip" --client cursor --peek'])
@click.argument("query", required=False, help="Also include what bears on this.")
@click.option(
    "--budget",
    metavar="NUMBER",
    type=int,
    default=DEFAULT_BUDGET,
    show_default=True,
    help="At most this many tokens.",
)
@options.space()
@click.option("--client", metavar="NAME", help="Only what this assistant may see.")
@click.option("--peek", is_flag=True, help="Leave its check-ins to be offered again.")
@options.as_json
def context(
    query: str | None, budget: int, space: str | None, client: str | None, peek: bool, as_json: bool
) -> None:
    """Print what an assistant should know about you, for a system prompt."""
    with opened() as memories:
        view = memories if client is None else memories.as_assistant(client)
        text = view.context(query, budget, space=space, peek=peek)
    if as_json:
        return print_json({"text": text, "tokens": count_tokens(text), "budget": budget})
    say(*text.split("\n"))
