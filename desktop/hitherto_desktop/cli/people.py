"""`people`: the people and things that memories speak of."""

from typing import Annotated

import typer

from hitherto_desktop.cli.output import AsJson, print_json, print_table, say
from hitherto_desktop.cli.profile import source_line
from hitherto_desktop.cli.session import Space, opened

app = typer.Typer()

Name = Annotated[str, typer.Argument(help="Any of its names, such as Biscuit or 'my dog'.")]
_UNDO = "`hitherto undo` takes that back."


@app.callback(invoke_without_command=True)
def people(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, help="At most this many.")] = 100,
    space: Space = None,
    as_json: AsJson = False,
) -> None:
    """List people and things, the most mentioned first."""
    if context.invoked_subcommand is not None:
        return
    with opened() as memories:
        entities = memories.entities.list(space)
    if as_json:
        print_json(entities[:limit])
    elif not entities:
        say("No memory names anybody or anything yet.")
    else:
        rows = ([e.kind, str(e.count), _named(e.name, e.aliases)] for e in entities[:limit])
        print_table(["kind", "memories", "name"], rows)
        if len(entities) > limit:
            say(f"{len(entities) - limit:,} more: raise --limit.")


@app.command()
def show(name: Name, space: Space = None, as_json: AsJson = False) -> None:
    """Show the facts, history and relations of one."""
    with opened() as memories:
        page = memories.entities.page(name, space)
    if as_json:
        print_json(page)
        return
    parts = {
        "Facts": [source_line(memory) for memory in page.facts],
        "History": [source_line(memory) for memory in page.history],
        "Relations": [
            f"  {edge.source} -[{edge.label}]-> {edge.target}" + "  (past)" * (not edge.current)
            for edge in page.graph.edges
        ],
    }
    say(_named(page.entity.name, page.entity.aliases))
    for heading, lines in parts.items():
        if lines:
            say(heading, *lines)


@app.command()
def rename(name: Name, new_name: str, space: Space = None) -> None:
    """Show it by another name. The memories keep their words."""
    with opened() as memories:
        memories.entities.rename(name, new_name, space)
    say(f"Renamed to {new_name}. {_UNDO}")


@app.command()
def merge(
    name: Name, into: Annotated[str, typer.Argument(help="The one whose name stays.")], space: Space = None
) -> None:
    """Say that two names are one person or thing."""
    with opened() as memories:
        memories.entities.merge(name, into, space)
    say(f"Merged {name} into {into}. {_UNDO}")


@app.command()
def separate(name: Name, space: Space = None) -> None:
    """Make each of its names an entry of its own."""
    with opened() as memories:
        memories.entities.separate(name, space)
    say(f"Separated the names of {name}. {_UNDO}")


def _named(name: str, aliases: tuple[str, ...]) -> str:
    return f"{name} ({', '.join(aliases)})" if aliases else name
