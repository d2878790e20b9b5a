"""End-to-end encrypted sync through any folder that something else copies."""

from hitherto_sync.errors import Fault, FolderError, PassphraseError, SyncError
from hitherto_sync.loop import SyncLoop
from hitherto_sync.passphrase import Strength, passphrase_strength
from hitherto_sync.status import ERASE_LIMIT, Device, Problem, SyncState, SyncStatus
from hitherto_sync.sync import Exchange, Sync

__all__ = [
    "ERASE_LIMIT",
    "Device",
    "Exchange",
    "Fault",
    "FolderError",
    "PassphraseError",
    "Problem",
    "Strength",
    "Sync",
    "SyncError",
    "SyncLoop",
    "SyncState",
    "SyncStatus",
    "passphrase_strength",
]
