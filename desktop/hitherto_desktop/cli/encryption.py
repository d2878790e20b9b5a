"""`hitherto encryption`: of the store on this device."""

from hitherto.errors import InvalidInputError
from hitherto.home import home_folder
from hitherto.store import encryption
from hitherto.store.keys import CODE_VARIABLE
from hitherto_desktop.cli import options
from hitherto_desktop.cli.output import print_json, print_recovery_code, say
from hitherto_desktop.cli.parsing import Group
from hitherto_desktop.cli.prompts import confirm, secret

encryption_ = Group("encryption", alone="status", help="Encrypt the store on this device.")


@encryption_.command("status")
@options.as_json
def status(as_json: bool) -> None:
    """Say whether the store is encrypted."""
    encrypted = encryption.is_on(home_folder())
    if as_json:
        print_json({"encrypted": encrypted})
    else:
        say("The store is encrypted." if encrypted else "The store is not encrypted.")


@encryption_.command("on")
@options.as_json
def on(as_json: bool) -> None:
    """Encrypt the store and its snapshots, or create the store encrypted. The key goes in the keychain."""
    _show(
        encryption.turn_on(home_folder()),
        as_json,
        "The store is encrypted, and the keychain has its key.",
        "",
    )


@encryption_.command("off")
@options.yes
def off(yes: bool) -> None:
    """Decrypt the store and its snapshots."""
    home = home_folder()
    if encryption.is_on(home):
        confirm("Keep your memories on this disk unencrypted?", yes)
    encryption.turn_off(home)
    say("The store is not encrypted.")


@encryption_.command("code")
@options.as_json
def code(as_json: bool) -> None:
    """Show the recovery code again."""
    _show(encryption.recovery_code(home_folder()), as_json)


@encryption_.command("unlock")
def unlock() -> None:
    """Put the key back in the keychain, from the recovery code."""
    if not encryption.unlock(home_folder(), secret("Recovery code", CODE_VARIABLE)):
        raise InvalidInputError(
            "The code is right, but the system keychain is missing or locked.",
            f"Unlock it and try again, or set {CODE_VARIABLE} to the code wherever Hitherto runs.",
        )
    say("The key is back in the keychain.")


def _show(recovery_code: str, as_json: bool, *before: str) -> None:
    if as_json:
        return print_json({"recovery_code": recovery_code})
    say(*before)
    print_recovery_code(
        recovery_code,
        "Keep it away from this device. If the keychain loses the key, nothing else opens the store.",
    )
