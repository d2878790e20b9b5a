"""What can go wrong with sync."""

from enum import StrEnum

from hitherto.errors import HithertoError


class SyncError(HithertoError):
    """Sync cannot do what was asked."""


class FolderError(SyncError):
    """The sync folder is away, or cannot be read or written."""


class BusyError(SyncError):
    """Another process is working on the folder."""


class PassphraseError(SyncError):
    """A passphrase or recovery code is wrong, outdated or too weak."""


class Fault(StrEnum):
    """Why a file in the folder could not be used."""

    DAMAGED = "damaged"
    OVERSIZE = "oversize"
    NEWER_FORMAT = "newer-format"
    UNKNOWN_KEY = "unknown-key"
    EARLIER_KEY = "earlier-key"
    NOT_DOWNLOADED = "not-downloaded"
    UNREADABLE = "unreadable"


class BadFileError(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault
