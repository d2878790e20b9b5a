"""The Linux system libraries that Qt's wheel does not bring. Run as a module, it installs them."""

import ctypes
import os
import shutil
import subprocess
import sys

# Library: its package on Debian and Ubuntu, and on Arch.
_NEEDED = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
_NEEDED_ON_X11 = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}
_ALL = _NEEDED | _NEEDED_ON_X11


def missing_libraries() -> list[str]:
    if not sys.platform.startswith("linux"):
        return []
    default = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    on_x11 = os.environ.get("QT_QPA_PLATFORM", default) == "xcb"
    return [library for library in (_ALL if on_x11 else _NEEDED) if not _loads(library)]


def remedy(missing: list[str]) -> str:
    command = _install_command(missing)
    return f"Run: sudo sh -c '{command}'" if command else f"Install the packages with {', '.join(missing)}."


def _install_command(missing: list[str]) -> str | None:
    debian, arch = (" ".join(dict.fromkeys(_ALL[library][i] for library in missing)) for i in (0, 1))
    provided = " ".join(f'"{library}()(64bit)"' for library in missing)
    commands = {
        "apt-get": f"apt-get update -q; apt-get install -qy {debian}",
        "dnf": f"dnf install -y {provided}",
        "zypper": f"zypper -n install {provided}",
        "pacman": f"pacman -S --needed --noconfirm {arch}",
    }
    return next((command for tool, command in commands.items() if shutil.which(tool)), None)


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _install() -> None:
    """Only where that needs no password."""
    missing = missing_libraries()
    if sys.platform == "linux" and missing and (command := _install_command(missing)):
        as_root = [] if os.geteuid() == 0 else ["sudo", "-n"]
        if not as_root or shutil.which("sudo"):
            subprocess.run([*as_root, "sh", "-c", command], stdin=subprocess.DEVNULL, check=False)
    if missing := missing_libraries():
        print(f"The window needs system libraries. {remedy(missing)}", file=sys.stderr)


if __name__ == "__main__":
    _install()
