"""`profile`: the owner in brief."""

from typing import Annotated

import typer

from hitherto import Memory
from hitherto.read.phrases import counted, period, short
from hitherto.times import format_day
from hitherto_desktop.cli.output import AsJson, print_json, say
from hitherto_desktop.cli.session import Space, opened

app = typer.Typer()


@app.callback(invoke_without_command=True)
def profile(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, max=1_000, help="Lines for each category.")] = 8,
    space: Space = None,
    as_json: AsJson = False,
) -> None:
    """Show what is known about you, by category."""
    if context.invoked_subcommand is not None:
        return None
    with opened() as memories:
        sections = memories.profile.sections(space, limit)
    if as_json:
        return print_json(sections)
    if not sections:
        say('Nothing is known yet. Add something with: hitherto remember "I prefer short answers"')
    for section in sections:
        shown = len(section.memories)
        say(section.category + (f" ({shown} of {section.total:,})" if shown < section.total else ""))
        say(*map(source_line, section.memories))
    return None


@app.command()
def prose(
    write: Annotated[bool, typer.Option("--write", help="Have your LLM write it anew.")] = False,
    drop: Annotated[bool, typer.Option("--drop", help="Delete it.")] = False,
    space: Space = None,
    as_json: AsJson = False,
) -> None:
    """Show the profile in prose. It is dropped when one of its sources changes."""
    with opened() as memories:
        if drop:
            memories.profile.drop_prose(space)
        written = memories.profile.write_prose(space) if write else memories.profile.prose(space)
    if as_json:
        return print_json(written)
    if written is None:
        return say("There is no profile in prose. Your LLM writes one with: hitherto profile prose --write")
    sources = ", ".join(short(memory.id) for memory in written.sources)
    say(*written.text.splitlines(), "", f"Written {format_day(written.written_at)} from: {sources}")
    if written.newer:
        say(f"It lacks {counted(written.newer, 'newer memory', 'newer memories')}.")
    return None


@app.command()
def prompt(
    text: Annotated[str | None, typer.Argument(help="The new prompt.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Restore the default.")] = False,
) -> None:
    """Show or change the prompt that the prose is written from."""
    with opened() as memories:
        if reset or text is not None:
            memories.profile.set_prompt(None if reset else text)
        say(*memories.profile.prompt.splitlines())


def source_line(memory: Memory) -> str:
    return f"  {short(memory.id)}  {memory.text}  ({period(memory)})"
