"""`llm`: the optional LLM that extracts facts and settles doubts."""

from typing import Annotated

import typer

from hitherto_desktop.cli.output import AsJson, print_json, say
from hitherto_desktop.cli.session import opened

app = typer.Typer()


@app.callback(invoke_without_command=True)
def llm(context: typer.Context, as_json: AsJson = False) -> None:
    """Set up the optional LLM, or see how it is doing."""
    if context.invoked_subcommand is None:
        status(as_json)


@app.command()
def status(as_json: AsJson = False) -> None:
    """Show how its last call went."""
    with opened() as memories:
        found = memories.llm.status()
    if as_json:
        return print_json(found)
    say(found.detail)
    if found.at:
        say(f"Last called: {found.at.astimezone():%Y-%m-%d %H:%M}. Fallbacks: {found.fallbacks}.")


@app.command()
def use(
    url: Annotated[str, typer.Argument(help="An OpenAI-compatible endpoint: http://localhost:11434/v1")],
    model: Annotated[str, typer.Argument(help="The model's name there.")],
    ask_key: Annotated[
        bool, typer.Option("--ask-key", help="Ask for a key and put it in the keychain.")
    ] = False,
    timeout: Annotated[float, typer.Option(help="Seconds to wait for an answer.")] = 30,
) -> None:
    """Use this LLM on this device. Your messages and doubtful pairs of facts are sent to it."""
    key = typer.prompt("Key", hide_input=True, err=True) if ask_key else None
    with opened() as memories:
        memories.llm.configure(url, model, key, timeout)
    say("Saved.")
    check()


@app.command()
def check() -> None:
    """Call it now, and fail if it does not answer."""
    with opened() as memories:
        found = memories.llm.check()
    say(found.detail)
    if found.state == "failing":
        raise typer.Exit(1)


@app.command()
def off() -> None:
    """Stop using it, and take its key out of the keychain."""
    with opened() as memories:
        memories.llm.turn_off()
        say(memories.llm.status().detail)


@app.command()
def prompt(
    text: Annotated[str | None, typer.Argument(help="The new prompt.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the default.")] = False,
) -> None:
    """Show or change the prompt that says what to extract."""
    with opened() as memories:
        if reset or text is not None:
            memories.llm.set_prompt(None if reset else text)
        say(*memories.llm.prompt.splitlines())
