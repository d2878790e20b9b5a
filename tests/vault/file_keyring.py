"""A keychain that is a folder, named by $TEST_KEYRING. Without the folder it is locked."""

import os
from pathlib import Path

from keyring.backend import KeyringBackend
from keyring.errors import KeyringLocked


class FileKeyring(KeyringBackend):
    priority = 1

    def get_password(self, service, username):
        entry = self._entry(service, username)
        return entry.read_text() if entry.exists() else None

    def set_password(self, service, username, password):
        self._entry(service, username).write_text(password)

    def delete_password(self, service, username):
        self._entry(service, username).unlink(missing_ok=True)

    def _entry(self, service, username):
        folder = os.environ.get("TEST_KEYRING", "")
        if not Path(folder).is_absolute() or not Path(folder).is_dir():
            raise KeyringLocked("The test keychain is locked.")
        return Path(folder, f"{service} {username}".encode().hex())
