"""The `prompt` subcommand of whatever gives the LLM a prompt that the user may edit."""

from collections.abc import Callable
from typing import Protocol

import click

from hitherto import Memories
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, say
from hitherto_desktop.cli.parsing import Group
from hitherto_desktop.cli.session import opened


class Prompted(Protocol):
    @property
    def prompt(self) -> str: ...

    def set_prompt(self, prompt: str | None) -> None: ...


def add_prompt_command(group: Group, part_of: Callable[[Memories], Prompted], help: str) -> None:
    @group.command("prompt", help=help)
    @click.argument("text", required=False, help="The new prompt.")
    @click.option("--reset", is_flag=True, help="Go back to the default.")
    @options.as_json
    def prompt(text: str | None, reset: bool, as_json: bool) -> None:
        with opened() as memories:
            part = part_of(memories)
            if reset or text is not None:
                part.set_prompt(None if reset else text)
            wording = part.prompt
        print_json({"prompt": wording}) if as_json else say(*wording.splitlines())
