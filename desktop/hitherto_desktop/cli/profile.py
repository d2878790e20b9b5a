"""`profile`: the owner in brief."""

import click

from hitherto.read.phrases import counted, short
from hitherto.times import format_day
from hitherto_desktop.cli import options
from hitherto_desktop.cli.llm_prompt import add_prompt_command
from hitherto_desktop.cli.output import print_json, say, source_line
from hitherto_desktop.cli.parsing import Group
from hitherto_desktop.cli.session import opened

profile = Group("profile", alone="show", help="Show what is known about you.")


@profile.command("show")
@options.limit(8, "Lines for each category.", most=1000)
@options.space()
@options.as_json
def show(limit: int, space: str | None, as_json: bool) -> None:
    """Show what is known about you, by category."""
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


@profile.command("prose")
@click.option("--write", is_flag=True, help="Have your LLM write it anew.")
@click.option("--drop", is_flag=True, help="Delete it.")
@options.space()
@options.as_json
def prose(write: bool, drop: bool, space: str | None, as_json: bool) -> None:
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


add_prompt_command(
    profile, lambda memories: memories.profile, "Show or change the prompt that the prose is written from."
)
