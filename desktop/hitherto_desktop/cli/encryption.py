"""`hitherto encryption`: of the store on this device."""

import typer

from hitherto.errors import InvalidInputError
from hitherto.home import home_folder
from hitherto.store import encryption
from hitherto.store.keys import CODE_VARIABLE
from hitherto_desktop.cli.output import AsJson, print_json, say
from hitherto_desktop.cli.session import Yes, confirm
from hitherto_desktop.cli.sync import _secret

app = typer.Typer(help="Encrypt the store on this device.", no_args_is_help=True)


@app.command()
def status(as_json: AsJson = False) -> None:
    """Say whether the store is encrypted."""
    encrypted = encryption.is_on(home_folder())
    if as_json:
        print_json({"encrypted": encrypted})
    else:
        say("The store is encrypted." if encrypted else "The store is not encrypted.")


@app.command()
def on(as_json: AsJson = False) -> None:
    """Encrypt the store and its snapshots, or create the store encrypted. The key goes in the keychain."""
    _show(
        encryption.turn_on(home_folder()),
        as_json,
        "The store is encrypted, and the keychain has its key.",
        "",
    )


@app.command()
def off(yes: Yes = False) -> None:
    """Decrypt the store and its snapshots."""
    home = home_folder()
    if encryption.is_on(home):
        confirm("Keep your memories on this disk unencrypted?", yes)
    encryption.turn_off(home)
    say("The store is not encrypted.")


@app.command()
def code(as_json: AsJson = False) -> None:
    """Show the recovery code again."""
    _show(encryption.recovery_code(home_folder()), as_json)


@app.command()
def unlock() -> None:
    """Put the key back in the keychain, from the recovery code."""
    if not encryption.unlock(home_folder(), _secret("Recovery code", CODE_VARIABLE)):
        raise InvalidInputError(
            "The code is right, but the system keychain is missing or locked.",
            f"Unlock it and try again, or set {CODE_VARIABLE} to the code wherever Hitherto runs.",
        )
    say("The key is back in the keychain.")


def _show(recovery_code: str, as_json: bool, *before: str) -> None:
    if as_json:
        return print_json({"recovery_code": recovery_code})
    say(
        *before,
        f"Recovery code: {recovery_code}",
        "",
        "Keep it away from this device. If the keychain loses the key, nothing else opens the store.",
    )
