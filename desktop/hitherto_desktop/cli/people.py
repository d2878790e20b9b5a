"""`people`: the people and things that memories speak of."""

import click

from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, print_sections, print_table, say, source_line
from hitherto_desktop.cli.parsing import Group
from hitherto_desktop.cli.session import act, opened

people = Group(
    "people", alone="list", help="Show the people and things that memories speak of, and correct their names."
)

_name = click.argument("name", help="Any of its names, such as Biscuit or 'my dog'.")


@people.command("list")
@options.limit(100)
@options.space()
@options.as_json
def list_(limit: int, space: str | None, as_json: bool) -> None:
    """List people and things, the most mentioned first."""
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


@people.command("show")
@_name
@options.space()
@options.as_json
def show(name: str, space: str | None, as_json: bool) -> None:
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
    print_sections(parts)


@people.command("rename")
@_name
@click.argument("new_name", help="What to call it.")
@options.space()
@options.as_json
def rename(name: str, new_name: str, space: str | None, as_json: bool) -> None:
    """Show it by another name. The memories keep their words."""
    act(f"Renamed to {new_name}.", lambda memories: memories.entities.rename(name, new_name, space), as_json)


@people.command("merge", examples=['people merge Bikkie "my dog"'])
@_name
@click.argument("into", help="The one whose name stays.")
@options.space()
@options.as_json
def merge(name: str, into: str, space: str | None, as_json: bool) -> None:
    """Say that two names are one person or thing."""
    act(f"Merged {name} into {into}.", lambda memories: memories.entities.merge(name, into, space), as_json)


@people.command("separate")
@_name
@options.space()
@options.as_json
def separate(name: str, space: str | None, as_json: bool) -> None:
    """Make each of its names an entry of its own."""
    act(f"Separated the names of {name}.", lambda memories: memories.entities.separate(name, space), as_json)


def _named(name: str, aliases: tuple[str, ...]) -> str:
    return f"{name} ({', '.join(aliases)})" if aliases else name
