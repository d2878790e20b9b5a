"""Copied into an environment as sitecustomize.py: notes each process, and each use of the network."""

import socket
import sys
from pathlib import Path

_NOTES = Path(sys.prefix, "notes.txt")
_LOOK_UPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo"}
_INTERNET = {socket.AF_INET, socket.AF_INET6}
_SENDING = {"socket.connect", "socket.sendto", "socket.sendmsg"}


def _note(line):
    with _NOTES.open("a", encoding="utf-8") as notes:
        print(line, file=notes)


def _watch(event, arguments):
    if event in _LOOK_UPS:
        _note(f"network {event} {arguments}")
    # Windows makes asyncio's own socket pair out of a loopback connection.
    elif event in _SENDING and arguments[0].family in _INTERNET and "socketpair" not in _caller():
        _note(f"network {event} {arguments[1]}")


def _caller():
    return sys._getframe(2).f_code.co_name


sys.addaudithook(_watch)
_note(f"started {' '.join(sys.orig_argv[1:])}")
