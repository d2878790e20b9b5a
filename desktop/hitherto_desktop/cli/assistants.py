"""`assistants`: who may see what, what each has read, and tokens for HTTP."""

from dataclasses import replace

import click

from hitherto.errors import InvalidInputError
from hitherto.mcp.assistants import ALL, Assistant, Assistants, describe
from hitherto.mcp.switch import HttpSwitch
from hitherto.model import EVERYTHING, Grant
from hitherto.read.phrases import short
from hitherto.times import format_day
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import day_and_time, print_json, print_table, say, warn
from hitherto_desktop.cli.parsing import Group
from hitherto_desktop.cli.prompts import confirm
from hitherto_desktop.cli.session import opened

assistants = Group(
    "assistants", alone="list", help="Show and set what each assistant may see and do on this device."
)

_name = click.argument("name", help="The assistant, as `hitherto assistants` lists it.")


@assistants.command("list")
@options.as_json
def list_(as_json: bool) -> None:
    """List the assistants and their grants."""
    with opened() as memories:
        known = Assistants(memories).all()
    if as_json:
        return print_json(known)
    if not known:
        return say("No assistant has used this store yet. Start with `hitherto connect`.")
    print_table(["name", "last seen", "token", "may"], map(_row, known))


@assistants.command(
    "grant",
    examples=[
        "assistants grant cursor --hide Health --ask-first",
        "assistants grant cursor --all-categories --may-write",
    ],
)
@_name
@click.option("--space", metavar="NAME", multiple=True, help="Only this space. Repeat for more.")
@click.option("--category", metavar="NAME", multiple=True, help="Only this category. Repeat for more.")
@click.option("--hide", metavar="CATEGORY", multiple=True, help="Not this category.")
@click.option("--all-spaces", is_flag=True, help="Lift the limit on spaces.")
@click.option("--all-categories", is_flag=True, help="Lift the limit on categories.")
@click.option("--read-only/--may-write", default=None, help="Whether it may change anything.")
@click.option("--ask-first/--no-ask-first", default=None, help="Its writes wait for your approval.")
@options.as_json
def grant(
    name: str,
    space: tuple[str, ...],
    category: tuple[str, ...],
    hide: tuple[str, ...],
    all_spaces: bool,
    all_categories: bool,
    read_only: bool | None,
    ask_first: bool | None,
    as_json: bool,
) -> None:
    """Change what an assistant may see and do, from its next call on. What you leave out stays as it is."""
    from hitherto_desktop.clients import grant_name

    if (space and all_spaces) or (category and all_categories):
        raise InvalidInputError("A limit is both set and lifted.", "Give one of the two options.")
    with opened() as memories:
        assistants = Assistants(memories)
        name, is_known = grant_name(name, memories.home, [each.name for each in assistants.all()])
        assistant = assistants.change_grant(
            name,
            spaces=space or (ALL if all_spaces else None),
            categories=category or (ALL if all_categories else None),
            hide=hide,
            read_only=read_only,
            ask_first=ask_first,
        )
    if not is_known:
        warn(f"No assistant called {name!r} has been seen. This applies to `hitherto mcp --client {name}`.")
    print_json(assistant) if as_json else say(f"{assistant.name} may {describe(assistant.grant)}.")


@assistants.command("reads")
@click.argument("name", required=False, help="Only this assistant.")
@options.limit(20, "How many calls to go back.", most=100000)
@options.as_json
def reads(name: str | None, limit: int, as_json: bool) -> None:
    """Show which memories assistants have read on this device, the latest first."""
    with opened() as memories:
        calls = memories.reads.recent(limit, None if name is None else Assistants(memories).get(name).name)
        shown = memories.find(replace(EVERYTHING, ids={each for call in calls for each in call.ids}))
    texts = {memory.id: memory.text for memory in shown}
    rows = [(call.at, call.client, each, texts.get(each, "")) for call in calls for each in call.ids]
    if as_json:
        return print_json([dict(zip(("at", "client", "id", "text"), row, strict=True)) for row in rows])
    if not rows:
        return say("Nothing has been read yet.")
    print_table(
        ["when", "assistant", "id", "memory"],
        (
            [day_and_time(at), client, short(memory_id), text or "(erased)"]
            for at, client, memory_id, text in rows
        ),
    )


@assistants.command("token")
@_name
@options.as_json
def token(name: str, as_json: bool) -> None:
    """Make an assistant's token for `hitherto mcp --http`. Its earlier token stops working."""
    with opened() as memories:
        secret, url = Assistants(memories).issue_token(name), HttpSwitch(memories).url
        assistant = Assistants(memories).get(name)
    if as_json:
        return print_json({"token": secret, "url": url, "headers": {"Authorization": f"Bearer {secret}"}})
    say(secret)
    warn(f"It is shown only this once. The assistant sends it to {url} as `Authorization: Bearer TOKEN`.")
    warn(f"{assistant.name} may {describe(assistant.grant)}.")


@assistants.command("revoke")
@_name
def revoke(name: str) -> None:
    """End an assistant's token at once."""
    with opened() as memories:
        had_token = Assistants(memories).get(name).has_token
        Assistants(memories).revoke_token(name)
    say(f"The token of {name} no longer works." if had_token else f"{name} has no token.")


@assistants.command("forget")
@_name
@options.yes
def forget(name: str, yes: bool) -> None:
    """Take an assistant off the list, with its token and grant. Its memories stay."""
    with opened() as memories:
        assistants = Assistants(memories)
        if assistants.get(name).grant != Grant():
            confirm(f"If {name} is still connected, it will then see everything. Forget it?", yes)
        assistants.forget(name)
    say(f"{name} is forgotten. To disconnect a client, use `hitherto connect CLIENT --remove`.")


def _row(assistant: Assistant) -> list[str]:
    seen = format_day(assistant.last_seen) if assistant.last_seen else "never"
    return [assistant.name, seen, "yes" if assistant.has_token else "no", describe(assistant.grant)]
