"""`categories`: what memories are filed under, and what is never stored."""

import click

from hitherto.errors import InvalidInputError
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, print_table, say
from hitherto_desktop.cli.parsing import Group
from hitherto_desktop.cli.session import opened

categories = Group(
    "categories", alone="list", help="List and edit the categories, and choose which are never stored."
)

_name = click.argument("name", help="The category's name.")
_DESCRIPTION = "What belongs in it, in plain words, such as 'Salary, savings and debts'."


@categories.command("list")
@options.as_json
def list_(as_json: bool) -> None:
    """List the categories."""
    with opened() as memories:
        listed, counts = memories.categories.list(), memories.count_by("category")
    if as_json:
        return print_json(listed)
    print_table(
        ["name", "memories", "stored", "description"],
        (
            [c.name, str(counts.get(c.name, 0)), "never" if c.never_store else "yes", c.description]
            for c in listed
        ),
    )


@categories.command("add", examples=['categories add Money "Salary, savings and debts" --never-store'])
@_name
@click.argument("description", default="", help=_DESCRIPTION)
@click.option("--never-store", is_flag=True, help="Refuse what belongs in it.")
@options.as_json
def add(name: str, description: str, never_store: bool, as_json: bool) -> None:
    """Add a category."""
    with opened() as memories:
        category = memories.categories.add(name, description, never_store)
    if as_json:
        return print_json(category)
    say(f"Added {category.name}." + (" What belongs in it is refused from now on." if never_store else ""))


@categories.command("edit")
@_name
@click.option("--description", metavar="TEXT", help=_DESCRIPTION)
@click.option("--never-store/--store", default=None, help="Refuse what belongs in it, or store it again.")
@options.as_json
def edit(name: str, description: str | None, never_store: bool | None, as_json: bool) -> None:
    """Change a category's description, or whether it is stored."""
    if description is None and never_store is None:
        raise InvalidInputError(
            "Nothing to change was given.", "Give --description, --never-store or --store."
        )
    with opened() as memories:
        category = memories.categories.edit(name, description, never_store)
        held = memories.count_by("category").get(category.name, 0)
    if as_json:
        return print_json(category)
    say(f"{category.name} is {'never stored' if category.never_store else 'stored'}: {category.description}")
    if never_store and held:
        say(f"What it already holds ({held}) stays until you erase it.")


@categories.command("rename")
@_name
@click.argument("new_name", help="What to call it.")
@options.as_json
def rename(name: str, new_name: str, as_json: bool) -> None:
    """Rename a category. Its memories move with it."""
    with opened() as memories:
        category = memories.categories.rename(name, new_name)
    print_json(category) if as_json else say(f"Renamed to {category.name}.")


@categories.command("remove")
@_name
def remove(name: str) -> None:
    """Remove a category. Its memories stay."""
    with opened() as memories:
        category = memories.categories.get(name)
        memories.categories.remove(category.name)
    say(
        f"Removed {category.name}."
        + (" What belonged in it is no longer refused." if category.never_store else "")
    )
