"""`llm`: the optional LLM that extracts facts and settles doubts."""

import click

from hitherto_desktop.cli import options
from hitherto_desktop.cli.llm_prompt import add_prompt_command
from hitherto_desktop.cli.output import day_and_time, print_json, say, warn
from hitherto_desktop.cli.parsing import Group
from hitherto_desktop.cli.prompts import secret
from hitherto_desktop.cli.session import opened

llm = Group("llm", alone="status", help="Set up the optional LLM, or see how it is doing.")


@llm.command("status")
@options.as_json
def status(as_json: bool) -> None:
    """Show how its last call went."""
    with opened() as memories:
        found = memories.llm.status()
    if as_json:
        return print_json(found)
    say(found.detail)
    if found.at:
        say(f"Last called: {day_and_time(found.at)}. Fallbacks: {found.fallbacks}.")


@llm.command("use", examples=["llm use http://localhost:11434/v1 llama3.2"])
@click.argument("url", help="An OpenAI-compatible endpoint: http://localhost:11434/v1")
@click.argument("model", help="The model's name there.")
@click.option("--ask-key", is_flag=True, help="Ask for a key and put it in the keychain.")
@click.option(
    "--timeout",
    metavar="NUMBER",
    type=float,
    default=30,
    show_default=True,
    help="Seconds to wait for an answer.",
)
@options.as_json
def use(url: str, model: str, ask_key: bool, timeout: float, as_json: bool) -> None:
    """Use this LLM on this device. Your messages and doubtful pairs of facts are sent to it."""
    key = secret("Key") if ask_key else None
    with opened() as memories:
        memories.llm.configure(url, model, key, timeout)
    (warn if as_json else say)("Saved.")
    _check(as_json)


@llm.command("check")
@options.as_json
def check(as_json: bool) -> None:
    """Call it now, and fail if it does not answer."""
    _check(as_json)


@llm.command("off")
def off() -> None:
    """Stop using it, and take its key out of the keychain."""
    with opened() as memories:
        memories.llm.turn_off()
        say(memories.llm.status().detail)


add_prompt_command(llm, lambda memories: memories.llm, "Show or change the prompt that says what to extract.")


def _check(as_json: bool) -> None:
    with opened() as memories:
        found = memories.llm.check()
    print_json(found) if as_json else say(found.detail)
    if found.state == "failing":
        raise SystemExit(1)
