"""Gathers the licences of all that the standalone app holds."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

_HERE = Path(__file__).resolve().parent
_NOTICE = re.compile(r"licen[cs]e|copying|notice|/sboms/", re.IGNORECASE)


def gather(folder: Path, system_libraries: list[str]) -> None:
    shutil.copytree(_HERE / "app/licenses", folder / "Qt")
    for name, package in (
        _with_dependencies("hitherto") | {"pyinstaller": distribution("pyinstaller")}
    ).items():
        # Some packages state their licence in the metadata alone.
        _write(folder / name / "METADATA", (package.read_text("METADATA") or "").encode())
        for file in package.files or ():
            if _NOTICE.search(str(file)) and file.suffix not in (".py", ".pyc"):
                _write(folder.joinpath(name, *file.parts[1:]), file.read_binary())
    python = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"), "LICENSE.txt")
    _write(folder / "Python/LICENSE.txt", python.read_bytes())
    for library in system_libraries if shutil.which("dpkg-query") else ():
        found = subprocess.run(["dpkg-query", "-S", f"*/{library}"], capture_output=True, check=False).stdout
        if owner := found.decode().partition(":")[0]:
            _write(folder / owner / "copyright", Path("/usr/share/doc", owner, "copyright").read_bytes())


def _with_dependencies(name: str) -> dict[str, Distribution]:
    found: dict[str, Distribution] = {}
    waiting = [Requirement(name)]
    seen = set(waiting)
    while waiting:
        wanted = waiting.pop()
        package = distribution(wanted.name)
        found[package.name] = package
        for need in set(map(Requirement, package.requires or ())) - seen:
            if not need.marker or any(need.marker.evaluate({"extra": x}) for x in ("", *wanted.extras)):
                seen.add(need)
                waiting.append(need)
    return found


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
