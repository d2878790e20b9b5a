"""Installs a wheel and the committed repository, each with pip and with uv, and runs the main job on each.

Needs git and uv. Dependencies are resolved as they would be for a user, without constraints.txt.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from smoke import KEYS_HELP, main_job

ROOT = Path(__file__).resolve().parent.parent
_EXE = ".exe" if sys.platform == "win32" else ""


def built_wheel(folder: Path) -> Path:
    subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def with_pip(source: str, folder: Path) -> Path:
    programs = folder / ("Scripts" if sys.platform == "win32" else "bin")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([programs / "python", "-m", "pip", "install", "--quiet", source], cwd=folder, check=True)
    return programs


def with_uv(source: str, folder: Path) -> Path:
    places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    subprocess.run(
        ["uv", "tool", "install", "--quiet", source], cwd=folder, env=os.environ | places, check=True
    )
    return folder / "bin"


def main(wheel: Path | None, keys: bool) -> None:
    with TemporaryDirectory() as built:
        wheel = wheel.resolve() if wheel else built_wheel(Path(built))
        for source in (str(wheel), f"git+{ROOT.as_uri()}"):
            for install in (with_uv, with_pip):
                print(f"{source} {install.__name__.replace('_', ' ')}", flush=True)
                with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                    programs = install(source, Path(folder))
                    main_job(programs / f"hitherto{_EXE}", programs / f"hitherto-window{_EXE}", keys)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path, nargs="?", help="Built afresh if not given.")
    parser.add_argument("--keys", action="store_true", help=KEYS_HELP)
    main(**vars(parser.parse_args()))
