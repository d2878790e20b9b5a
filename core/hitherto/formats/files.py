"""The files behind a path. Folders are walked and archives read in place, under limits."""

import codecs
import gzip
import io
import json
import math
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast
from uuid import uuid4

from hitherto.errors import InvalidInputError
from hitherto.times import now

MAX_FILES = 200_000
MAX_FILE_BYTES = 20 * 2**30
MAX_PACKING_RATIO = 1000  # Deflate cannot pass 1,032; real exports stay near 10.
MAX_ARCHIVE_DEPTH = 2
MAX_TEXT_BYTES = 32 * 2**20
HEAD_BYTES = 4096
CHUNK_BYTES = 2**17

# What a damaged, encrypted or unreadable file raises, in an archive or not.
READ_ERRORS = (OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError, UnicodeError)
ASSISTANT_FOLDERS = {".claude"}
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932", "gbk"]
_KEY_BODY = re.compile(
    r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)\s+([\w+/=]*)"
    r"(?:(?:[\w+/=\s:,]|-(?!--)){0,20000}+-----END [A-Z ]{0,60}-----)?"
)


@dataclass(frozen=True, slots=True)
class Pasted:
    """Text that is read as a file would be, and never touches the disk."""

    text: str | bytes = field(repr=False)
    name: str = "The pasted text"
    id: str = field(default_factory=lambda: uuid4().hex)  # By which a stopped import is known again.


@dataclass(frozen=True, slots=True)
class Member:
    path: PurePosixPath  # Starts with the name that the user gave; archives count as folders.
    size: int
    modified: datetime
    open: Callable[[], IO[bytes]]
    named: bool = False  # Given by the user, rather than found in a folder or archive.

    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    def text(self) -> str:
        with self.open() as stream:
            data = stream.read(MAX_TEXT_BYTES + 1)
        if len(data) > MAX_TEXT_BYTES:
            raise InvalidInputError(
                f"{self.path} is a text file of more than {MAX_TEXT_BYTES >> 20} MB.", "Split it into parts."
            )
        text = decoded(data, self.path)
        # Only the first line of a key tells what the rest is, so the key is refused as that one line.
        return _KEY_BODY.sub(lambda key: f"{key[1]} {key[2]}" + "\n" * key[0].count("\n"), text)


def decoded(data: bytes, name: object) -> str:
    from charset_normalizer import from_bytes

    # Of the readings, best first, valid UTF-8 is the right one, however odd its text looks.
    readings = from_bytes(data, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    text = min(
        readings, key=lambda each: b"\0" in data or "utf_8" not in each.could_be_from_charset, default=None
    )
    if text is None:
        raise InvalidInputError(f"{name} is not text.", "If it should be, save it as UTF-8.")
    return str(text)


def damaged(member: Member, error: Exception) -> InvalidInputError:
    return InvalidInputError(
        f"{member.path} is damaged or cannot be read ({getattr(error, 'strerror', None) or error}).",
        "If it was downloaded, download it again.",
    )


def decode_head(head: bytes) -> str:
    return head.decode(json.detect_encoding(head), "replace").lstrip()


def members(path: Path | Pasted, stack: ExitStack) -> list[Member]:
    """Every file at or under `path`. Archives stay open until `stack` closes."""
    if isinstance(path, Pasted):
        data = path.text if isinstance(path.text, bytes) else path.text.encode(errors="replace")
        pasted = Member(PurePosixPath("pasted.txt"), len(data), now(), partial(io.BytesIO, data), named=True)
        return list(_unpacked(pasted, stack))
    try:
        if path.is_dir():
            found = _folder(path, stack)
        elif path.is_file():
            found = _unpacked(_on_disk(path, PurePosixPath(path.name), named=True), stack)
        else:
            raise InvalidInputError(f"There is no file or folder at {path}.", "Check the path.")
        listed = []
        for member in found:
            listed.append(member)
            _check_count(len(listed), path)
        return listed
    except OSError as error:
        raise InvalidInputError(
            f"{error.filename or path} cannot be read: {error.strerror}.", "Check its permissions."
        ) from error


def _check_count(count: int, where: object) -> None:
    if count > MAX_FILES:
        raise InvalidInputError(f"{where} holds more than {MAX_FILES:,} files.", "Import a part of it.")


def _hidden(name: str) -> bool:
    return (name.startswith(".") and name not in ASSISTANT_FOLDERS) or name in {"__MACOSX", "node_modules"}


def _on_disk(path: Path, shown: PurePosixPath, *, named: bool = False) -> Member:
    stat = path.stat()
    modified = datetime.fromtimestamp(max(stat.st_mtime, 0), UTC)
    return Member(shown, stat.st_size, modified, lambda: path.open("rb"), named)


def _folder(root: Path, stack: ExitStack) -> Iterator[Member]:
    name = root.resolve().name
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(child for child in folders if not _hidden(child))
        for path in sorted(Path(folder, file) for file in files if not _hidden(file)):
            if path.is_file():
                shown = PurePosixPath(name, *path.relative_to(root).parts)
                yield from _unpacked(_on_disk(path, shown), stack)


def _unpacked(member: Member, stack: ExitStack, depth: int = 0) -> Iterator[Member]:
    """A member itself, or what it holds. One that cannot be unpacked raises when it is opened."""
    # Office documents are archives too, and an export holds thousands of uploads that need no opening.
    packed = {".zip", ".gz"} if depth else {".zip", ".gz", ".dat"}  # Firefox may save a ZIP as .dat.
    if not member.named and member.path.suffix.lower() not in packed:
        yield member
        return
    try:
        head = member.head()
        if head.startswith(b"PK") and head[2:4] in {b"\3\4", b"\5\6"} and depth < MAX_ARCHIVE_DEPTH:
            yield from _archive(member, stack, depth)
        elif head.startswith(b"\x1f\x8b"):
            opener = partial(_gunzip, member, stack)
            yield Member(member.path.with_suffix(""), member.size, member.modified, opener, member.named)
        else:
            yield member
    except (*READ_ERRORS, InvalidInputError) as error:
        yield Member(member.path, 0, member.modified, partial(_fail, error), member.named)


def _fail(error: Exception) -> IO[bytes]:
    raise error


def _gunzip(member: Member, stack: ExitStack) -> IO[bytes]:
    return cast(IO[bytes], gzip.GzipFile(fileobj=stack.enter_context(member.open())))


def _archive(outer: Member, stack: ExitStack, depth: int) -> Iterator[Member]:
    archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(outer.open())))
    _check_count(len(archive.filelist), outer.path)
    unpacked = sum(info.file_size for info in archive.filelist)
    if unpacked > max(outer.size * MAX_PACKING_RATIO, MAX_TEXT_BYTES):
        raise InvalidInputError(
            f"{outer.path} unpacks to more than {MAX_PACKING_RATIO:,} times its size.", "No export does."
        )
    for info in sorted(archive.filelist, key=lambda info: info.header_offset):
        parts = [part for part in info.filename.replace("\\", "/").split("/") if part not in {"", "."}]
        if not info.is_dir() and not any(map(_hidden, parts)):
            opener = partial(_open_in, archive, info)
            member = Member(outer.path.joinpath(*parts), info.file_size, outer.modified, opener)
            yield from _unpacked(member, stack, depth + 1)


def _open_in(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise InvalidInputError(f"{info.filename} is protected by a password.", "Unpack the archive first.")
    # The other methods unpack whole blocks at once, however large.
    if info.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise InvalidInputError(f"{info.filename} uses an unusual compression.", "Unpack the archive first.")
    return archive.open(info)


def chunks(member: Member, on_read: Callable[[int], None]) -> Generator[str]:
    """The text of a JSON file in pieces. Bytes that are not Unicode spoil only the record that holds them."""
    with member.open() as stream:
        data = stream.read(CHUNK_BYTES)
        decoder = codecs.getincrementaldecoder(json.detect_encoding(data))("surrogateescape")
        total = 0
        while data:
            total += len(data)
            if max(total, member.size) > MAX_FILE_BYTES:
                raise InvalidInputError(
                    f"{member.path} holds more than {MAX_FILE_BYTES >> 30} GB.", "Split it."
                )
            on_read(total)
            yield decoder.decode(data)
            data = stream.read(CHUNK_BYTES)
