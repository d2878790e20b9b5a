"""Chooses the packs to merge, so that the folder stays small without being rewritten all the time."""

from collections.abc import Sequence

from hitherto.store.sync_state import Pack
from hitherto_sync import packs

FEWEST_TO_MERGE = 48
CROWDED = 200


def worth_merging(present: Sequence[Pack], changes: int, reluctance: float) -> list[Pack]:
    """`reluctance` is from 1 to 2 and differs between devices, so that they seldom merge at once."""
    if len(present) > CROWDED and sum(pack.changes for pack in present) > 1.5 * changes:
        return list(present)  # Several devices refilled an emptied folder.
    small = sorted(
        (pack for pack in present if pack.json_bytes < packs.FULL_BYTES // 2),
        key=lambda pack: pack.json_bytes,
    )
    if len(small) < FEWEST_TO_MERGE * reluctance:
        return []
    # A pack larger than all the smaller ones together waits, so each change is rewritten O(log n) times.
    total, fewest = sum(pack.json_bytes for pack in small), max(2, len(small) // 2)
    while len(small) > fewest and 2 * small[-1].json_bytes > total:
        total -= small.pop().json_bytes
    return small
