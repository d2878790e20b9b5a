"""Where sync stands, in values and in words."""

import platform
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Self

from hitherto.memories import Memories
from hitherto.read.phrases import counted
from hitherto.store import log
from hitherto.times import format_day
from hitherto_sync.errors import Fault
from hitherto_sync.membership import Membership

ERASE_LIMIT = "Earlier versions and deleted files that your sync service keeps are beyond Hitherto's reach."

EXPLANATIONS = {
    Fault.DAMAGED: "is damaged or has not fully arrived. If it stays so, delete it: each device sends again "
    "what the folder lacks.",
    Fault.OVERSIZE: "asks for more memory or time than any file that Hitherto writes. Delete it.",
    Fault.NEWER_FORMAT: "is from a newer Hitherto. Update this device.",
    Fault.UNKNOWN_KEY: "is under a key that this device lacks. If that lasts, two devices set a passphrase "
    "at the same time: run `hitherto sync join FOLDER` on the other one with this one's.",
    Fault.EARLIER_KEY: "was written under an earlier passphrase and is ignored. Its device sends it again "
    "once given the new one; if that device is lost, delete the file.",
    Fault.NOT_DOWNLOADED: "is still in the cloud. Set the folder to stay on this device.",
    Fault.UNREADABLE: "cannot be read. Check its permissions.",
}

_SETTING = "sync.report"
_DEVICE_NAME = "device-name."


class SyncState(StrEnum):
    OFF = "off"
    OK = "ok"
    WAITING = "waiting"  # The folder is away, or cannot be used.
    NEEDS_PASSPHRASE = "needs-passphrase"
    MOVED = "moved"


@dataclass(frozen=True, slots=True)
class Device:
    id: str
    name: str
    last_change: datetime
    this_device: bool


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    fault: Fault
    message: str


@dataclass(frozen=True, slots=True)
class SyncStatus:
    state: SyncState
    summary: str
    folder: Path | None = None
    unsent: int = 0
    last_exchange: datetime | None = None
    devices: tuple[Device, ...] = ()
    problems: tuple[Problem, ...] = ()
    warnings: tuple[str, ...] = ()
    erase_incomplete: bool = False  # The folder may still hold something that was erased.


@dataclass(frozen=True, slots=True)
class Report:
    """What the last round found. It is stored, so that any process can show it."""

    trouble: str = ""
    moved: bool = False
    unread: int = 0
    faults: dict[str, Fault] = field(default_factory=dict)
    last_exchange: float | None = None
    key_missing_since: float | None = None

    @classmethod
    def load(cls, memories: Memories) -> Self:
        saved = dict(memories.settings.local(_SETTING, None) or {})
        saved["faults"] = {name: Fault(fault) for name, fault in saved.get("faults", {}).items()}
        return cls(**saved)

    def save(self, memories: Memories) -> None:
        memories.settings.set_local(_SETTING, asdict(self))


def read_status(memories: Memories) -> SyncStatus:
    member = Membership.load(memories)
    if member is None:
        return SyncStatus(SyncState.OFF, "Sync is off.")
    report, held = Report.load(memories), memories.sync_state
    unsent = len(held.unpublished(memories.log.last_seq()))
    problems = tuple(
        Problem(name, fault, f"{name} {EXPLANATIONS[fault]}") for name, fault in sorted(report.faults.items())
    )
    state, summary = _headline(member, report, unsent)
    erase_incomplete = held.erasure_outstanding() or (bool(problems) and held.anything_erased())
    warnings = _clock_warnings(memories)
    if erase_incomplete:
        cause = "a file that cannot be read may hold it" if problems else "its files are not rewritten yet"
        warnings.append(f"Erased text may still be in the sync folder: {cause}.")
    return SyncStatus(
        state,
        summary,
        member.folder.path,
        unsent,
        None if report.last_exchange is None else datetime.fromtimestamp(report.last_exchange, UTC),
        _devices(memories),
        problems,
        tuple(warnings),
        erase_incomplete,
    )


def _headline(member: Membership, report: Report, unsent: int) -> tuple[SyncState, str]:
    if member.successor:
        return (
            SyncState.NEEDS_PASSPHRASE,
            "The passphrase was changed on another device. Sync is paused until you enter the new one.",
        )
    if report.trouble:
        return SyncState.WAITING, report.trouble
    if report.moved:
        return SyncState.MOVED, "Another device moved sync to a new folder. Choose that folder here too."
    if unsent:
        return SyncState.OK, f"{counted(unsent, 'change')} to send."
    if report.unread:
        return SyncState.OK, f"{counted(report.unread, 'file')} to read."
    if report.faults:
        return SyncState.OK, f"In step with the folder, but for {counted(len(report.faults), 'file')}."
    return SyncState.OK, "In step with the folder."


def announce_device(memories: Memories) -> None:
    """So that the others list a device that has joined before it writes any memory."""
    key = _DEVICE_NAME + memories.log.device
    if memories.settings.shared(key) != platform.node():
        memories.settings.set_shared(key, platform.node())


def _devices(memories: Memories) -> tuple[Device, ...]:
    return tuple(
        Device(device.id, _name(memories, device), device.last_change, device.id == memories.log.device)
        for device in memories.log.devices()
    )


def _name(memories: Memories, device: log.Device) -> str:
    return device.name or str(memories.settings.shared(_DEVICE_NAME + device.id) or device.id)


def _clock_warnings(memories: Memories) -> list[str]:
    return [
        f"{_name(memories, device)} dated a change {format_day(device.last_change)}. Check the clocks."
        for device in memories.log.future_stamps()
    ]
