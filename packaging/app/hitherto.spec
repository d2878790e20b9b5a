# PyInstaller's recipe for the standalone app. packaging/build_app.py runs it.
import re
import sys
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata

sys.path.insert(0, str(Path(SPECPATH).parent))
from icons import write_icon

PACKAGES = ("hitherto", "hitherto_sync", "hitherto_desktop")
# Parts of Qt that plugins would pull in. None is used, and some are under the GPL alone.
UNUSED_QT = re.compile(
    r"(PySide6|Qt).*(virtualkeyboard|qml|quick|pdf|lottie|compositor|eglfs|egldevice|evdev|tuio|vnc|linuxfb"
    r"|vkkhr|minimal|translations)",
    re.IGNORECASE,
)
# Python needs the first two rows, and desktops often lack the third. Any other library is better taken from
# the system, whose graphics drivers, fonts and keyboard layouts go with it.
LINUX_LIBRARIES = [
    *("libssl.*", "libcrypto.*", "libffi.*", "libbz2.*", "liblzma.*"),
    *("libsqlite3.*", "libexpat.*", "libmpdec.*", "libuuid.*"),
    *(f"libxcb-{part}.*" for part in ("cursor", "icccm", "image", "keysyms", "render-util", "util")),
]


def modules_of(package):
    """All of them, since pages are imported by name."""
    folder = Path(find_spec(package).origin).parent
    paths = (path.relative_to(folder.parent).with_suffix("") for path in folder.rglob("*.py"))
    return [".".join(path.parts).removesuffix(".__init__") for path in paths]


analysis = Analysis(
    ["start.py"],
    hiddenimports=["sqlite_vec", *(module for package in PACKAGES for module in modules_of(package))],
    binaries=collect_dynamic_libs("sqlite_vec", search_patterns=["vec0.*"]),
    datas=[*copy_metadata("hitherto"), *(file for each in PACKAGES for file in collect_data_files(each))],
    excludes=["readline", "curses", "tkinter", "setuptools", "mypy", "pytest", "hypothesis", "onnx"],
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(list_of_exceptions=LINUX_LIBRARIES)
binaries, datas = (
    [file for file in files if not UNUSED_QT.search(file[0]) and not file[0].endswith("direct_url.json")]
    for files in (analysis.binaries, analysis.datas)
)

icon = {"win32": ("hitherto.ico", 256), "darwin": ("hitherto.icns", 1024)}.get(sys.platform)
icon = icon and str(write_icon(Path(workpath, icon[0]), icon[1]))
modules = PYZ(analysis.pure)
# Assistants start their servers with no locale set.
options = [("X utf8", None, "OPTION")]
# MCP needs standard input and output, which a windowed program lacks on Windows.
window, console = (
    EXE(modules, analysis.scripts, options, exclude_binaries=True, name=name, console=has_console, icon=icon)
    for name, has_console in (("hitherto-window", False), ("hitherto", True))
)
folder = COLLECT(window, console, binaries, datas, name="hitherto")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Hitherto.app",
        icon=icon,
        bundle_identifier="app.hitherto.Hitherto",
        version=version("hitherto"),
        info_plist={
            "CFBundleExecutable": "hitherto-window",
            "LSApplicationCategoryType": "public.app-category.productivity",
            "LSBackgroundOnly": False,  # PyInstaller sets it when it sees a console program.
            "NSHighResolutionCapable": True,
        },
    )
