"""Builds the standalone app for this system into dist/. Needs the `bundle` extra."""

import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import licences
from icons import SVG, write_icon

HERE = Path(__file__).resolve().parent
DIST = HERE.parent / "dist"
FOLDER, MAC_APP = DIST / "hitherto", DIST / "Hitherto.app"


def freeze() -> None:
    places = ["--distpath", str(DIST), "--workpath", str(HERE.parent / "build")]
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level=WARN", *places]
    subprocess.run([*command, HERE / "app/hitherto.spec"], check=True)


def add_notices(folder: Path) -> None:
    for name in ("LICENSE", "NOTICE"):
        shutil.copy(HERE.parent / name, folder)
    libraries = [path.name for path in folder.glob("_internal/lib*.so*") if not path.is_symlink()]
    licences.gather(folder / "licenses", libraries)


def add_desktop_files() -> None:
    shutil.copytree(HERE / "app/linux", FOLDER, dirs_exist_ok=True)
    for size in (32, 48, 256):
        write_icon(FOLDER / f"icons/hicolor/{size}x{size}/apps/hitherto.png", size)
    (scalable := FOLDER / "icons/hicolor/scalable/apps").mkdir(parents=True)
    shutil.copy(SVG, scalable / "hitherto.svg")


def main() -> None:
    freeze()
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    archive = DIST / f"hitherto-{version('hitherto')}-{system}-{platform.machine().lower()}"
    if system == "macos":
        add_notices(MAC_APP / "Contents/Resources")
        # Adding files broke PyInstaller's seal. ditto keeps the app's links, which zipfile would not.
        subprocess.run(["codesign", "--force", "--sign", "-", MAC_APP], check=True)
        subprocess.run(["ditto", "-c", "-k", "--keepParent", MAC_APP, f"{archive}.zip"], check=True)
    else:
        add_notices(FOLDER)
        if system == "linux":
            add_desktop_files()
        shutil.make_archive(str(archive), "gztar" if system == "linux" else "zip", DIST, FOLDER.name)
    print(*DIST.glob(f"{archive.name}.*"))


if __name__ == "__main__":
    main()
