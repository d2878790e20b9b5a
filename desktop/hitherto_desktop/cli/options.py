"""The options and arguments that several commands share."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

import click

from hitherto import Filter, Memories, State
from hitherto.limits import checked_space
from hitherto.times import through_day
from hitherto_desktop.cli.parsing import Function

Decorator = Callable[[Function], Function]

_MOST = 1_000_000_000


class Count(click.ParamType[int]):
    """A number from 1 up that SQLite can hold. An `IntRange` would print its bounds in the help."""

    name = "number"

    def __init__(self, most: int = _MOST) -> None:
        self.most = most

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        number = click.INT.convert(value, param, ctx)
        if not 1 <= number <= self.most:
            self.fail(f"Give a number from 1 to {self.most:,}.", param, ctx)
        return number


def read_date(text: str, *, forwards: bool = False, whole_day: bool = False) -> datetime:
    """With `forwards`, "Friday" is the next one. With `whole_day`, a bare day stands for its end."""
    from hitherto.write.dates import parse_date

    moment = parse_date(text, forwards=forwards)
    return through_day(moment) if whole_day else moment


def date(name: str, help: str, *, forwards: bool = False, whole_day: bool = False) -> Decorator:
    def read(_context: click.Context, _option: click.Parameter, text: str | None) -> datetime | None:
        return None if text is None else read_date(text, forwards=forwards, whole_day=whole_day)

    return click.option(name, metavar="DATE", callback=read, help=help)


def limit(default: int | None, help: str = "At most this many.", most: int = _MOST) -> Decorator:
    return click.option(
        "--limit", metavar="NUMBER", type=Count(most), default=default, show_default=True, help=help
    )


def space(help: str = "Also this space, beside the default one.") -> Decorator:
    # An empty name, such as an unset shell variable, must not come to mean "all spaces".
    return click.option(
        "--space",
        metavar="NAME",
        callback=lambda _context, _option, name: None if name is None else checked_space(name),
        help=help,
    )


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
ids = click.argument("ids", metavar="ID...", nargs=-1, required=True, help="Ids, or their first characters.")
as_of = date("--as-of", "What was true on that day.", whole_day=True)
into_space = space("Keep it in this space, such as a project's.")
own_space = space("Write to this space, and read it beside the default one.")
per_project = click.option(
    "--per-project", is_flag=True, help="Use the space of the project that the assistant works in."
)

only_states = click.option(
    "--state",
    "states",
    type=click.Choice(State, case_sensitive=False),
    multiple=True,
    help="Only this state. Repeat for more.",
)
only_space = space("Only this space.")
only_category = click.option("--category", metavar="NAME", help="Only this category.")
only_pinned = click.option("--pinned", is_flag=True, help="Only pinned ones.")


def chosen(memories: Memories, space: str | None, category: str | None, pinned: bool, **more: Any) -> Filter:
    """What the `only_` options ask for."""
    return Filter(
        spaces=None if space is None else [space],
        categories=None if category is None else [memories.categories.get(category).name],
        pinned=pinned or None,
        **more,
    )
