"""Generated bad packs and key files, read from a folder under a memory cap (Linux)."""

import hashlib
import resource
import struct
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import peak_megabytes
from hitherto_sync import keys, packs
from hitherto_sync.errors import Fault
from hitherto_sync.folder import KEY, PACK, Folder
from hitherto_sync.reader import Reader

CAP_BYTES = 512 << 20
SECRET = bytes(range(32))


def zeros_deflated(megabytes: int) -> bytes:
    """After a full flush each megabyte deflates to the same block, so a bomb is made by repeating it."""
    deflater = zlib.compressobj(9)
    first, block = (deflater.compress(bytes(1 << 20)) + deflater.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + block * (megabytes - 1)


def key_file_asking(memory_kib: int, passes: int, lanes: int) -> bytes:
    data = (
        keys.MAGIC + b"\x01" + bytes(16) + struct.pack(">IIBB", 1, memory_kib, passes, lanes) + bytes(33 + 96)
    )
    return data + hashlib.sha256(data).digest()[:16]


def cases() -> Iterator[tuple[str, str, bytes | int, Fault]]:
    """Each is a name, a suffix, the bytes (or the size of a sparse file) and the expected refusal."""
    seal = partial(packs.seal, SECRET)
    yield "a 4 GiB pack", PACK, 4 << 30, Fault.OVERSIZE
    yield "a 4 GiB key file", KEY, 4 << 30, Fault.OVERSIZE
    yield "inflates to 4 GiB", PACK, packs.seal_compressed(SECRET, zeros_deflated(4096)), Fault.OVERSIZE
    yield "two million changes", PACK, seal(b"{}\n" * 2_000_000), Fault.OVERSIZE
    yield "a million nested lists", PACK, seal(b"[" * 1_000_000 + b"\n"), Fault.DAMAGED
    yield "8 MB of empty objects", PACK, seal(b"[" + b"{}," * 2_700_000 + b"{}]\n"), Fault.DAMAGED
    yield "a number of a million digits", PACK, seal(b"9" * 1_000_000 + b"\n"), Fault.DAMAGED
    yield "Argon2 with 4 TiB", KEY, key_file_asking(2**32 - 1, 1, 1), Fault.OVERSIZE
    yield "Argon2 with 255 passes", KEY, key_file_asking(1 << 16, 255, 1), Fault.OVERSIZE
    yield "Argon2 with 255 lanes", KEY, key_file_asking(1 << 16, 1, 255), Fault.OVERSIZE
    yield "Argon2 with no memory", KEY, key_file_asking(0, 1, 1), Fault.DAMAGED


def refusal(folder: Folder) -> Fault | None:
    reader, listing = Reader(folder), folder.listing()
    reader.key_files(listing)
    for entry in listing.packs.values():
        reader.read(entry, packs.MAX_FILE_BYTES, partial(packs.unseal, [SECRET]))
    return next(iter(reader.faults.values()), None)


def main() -> int:
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    wrong = 0
    for name, suffix, content, expected in cases():
        with tempfile.TemporaryDirectory() as directory:
            with Path(directory, f"bad{suffix}").open("wb") as file:
                file.truncate(content) if isinstance(content, int) else file.write(content)
            start = time.process_time()
            fault = refusal(Folder(Path(directory)))
            print(f"{name:30} {fault!s:10} {(time.process_time() - start) * 1000:6.1f} ms CPU")
        wrong += fault is not expected
    peak = peak_megabytes()
    print(f"peak {peak} MB under a cap of {CAP_BYTES >> 20} MB")
    return wrong


if __name__ == "__main__":
    sys.exit(main())
