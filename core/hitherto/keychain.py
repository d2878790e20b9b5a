"""Secrets in the system keychain. `keyring` loads on first use."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hitherto.errors import HithertoError

_SERVICE = "hitherto"


class KeychainError(HithertoError):
    """There is no keychain, or it is locked."""

    def __init__(self) -> None:
        super().__init__(
            "The system keychain is missing or locked.",
            "Unlock it. On Linux, it takes a Secret Service such as GNOME Keyring or KWallet.",
        )


def read(name: str) -> str | None:
    import keyring

    with _reaching_keychain():
        return keyring.get_password(_SERVICE, name)


def save(name: str, secret: str) -> None:
    import keyring

    with _reaching_keychain():
        keyring.set_password(_SERVICE, name, secret)
    if read(name) != secret:  # A disabled keychain accepts everything and keeps nothing.
        raise KeychainError


def forget(name: str) -> None:
    import keyring

    with suppress(KeychainError), _reaching_keychain():
        keyring.delete_password(_SERVICE, name)


@contextmanager
def _reaching_keychain() -> Iterator[None]:
    # Assistants start their MCP servers without the variable that leads to the desktop's keychain.
    if sys.platform == "linux" and "DBUS_SESSION_BUS_ADDRESS" not in os.environ:
        bus = Path(os.environ.get("XDG_RUNTIME_DIR") or f"/run/user/{os.getuid()}", "bus")
        if os.access(bus, os.W_OK):
            os.environ["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={bus}"
    try:
        yield
    except Exception as error:  # Backends let their platform's own errors through.
        _look_anew()
        raise KeychainError from error


def _look_anew() -> None:
    """`keyring` searches once, but a program that starts at login can be up before the keychain is."""
    from keyring import backend, core
    from keyring.backends import fail

    if isinstance(core._keyring_backend, fail.Keyring):
        core._keyring_backend = None
        vars(backend.get_all_keyring).pop("saved_result", None)
