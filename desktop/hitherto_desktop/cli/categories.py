"""`categories`: what memories are filed under, and what is never stored."""

from typing import Annotated

import typer

from hitherto_desktop.cli.output import AsJson, print_json, print_table, say
from hitherto_desktop.cli.session import opened

app = typer.Typer()

Name = Annotated[str, typer.Argument(help="The category's name.")]
_DESCRIPTION = "What belongs in it, in plain words, such as 'Salary, savings and debts'."


@app.callback(invoke_without_command=True)
def categories(context: typer.Context, as_json: AsJson = False) -> None:
    """List and edit the categories, and choose which are never stored."""
    if context.invoked_subcommand is None:
        list_(as_json)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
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


@app.command()
def add(
    name: Name,
    description: Annotated[str, typer.Argument(help=_DESCRIPTION)] = "",
    never_store: Annotated[bool, typer.Option("--never-store", help="Refuse what belongs in it.")] = False,
) -> None:
    """Add a category."""
    with opened() as memories:
        category = memories.categories.add(name, description, never_store)
    say(f"Added {category.name}." + (" What belongs in it is refused from now on." if never_store else ""))


@app.command()
def edit(
    name: Name,
    description: Annotated[str | None, typer.Option(help=_DESCRIPTION)] = None,
    never_store: Annotated[
        bool | None,
        typer.Option("--never-store/--store", help="Refuse what belongs in it, or store it again."),
    ] = None,
) -> None:
    """Change a category's description, or whether it is stored."""
    if description is None and never_store is None:
        raise typer.BadParameter("Give --description, --never-store or --store.")
    with opened() as memories:
        category = memories.categories.edit(name, description, never_store)
        held = memories.count_by("category").get(category.name, 0)
    say(f"{category.name} is {'never stored' if category.never_store else 'stored'}: {category.description}")
    if never_store and held:
        say(f"What it already holds ({held}) stays until you erase it.")


@app.command()
def rename(name: Name, new_name: str) -> None:
    """Rename a category. Its memories move with it."""
    with opened() as memories:
        say(f"Renamed to {memories.categories.rename(name, new_name).name}.")


@app.command()
def remove(name: Name) -> None:
    """Remove a category. Its memories stay."""
    with opened() as memories:
        category = memories.categories.get(name)
        memories.categories.remove(category.name)
    say(
        f"Removed {category.name}."
        + (" What belonged in it is no longer refused." if category.never_store else "")
    )
