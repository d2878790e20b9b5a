"""Renders the window's own icon in the formats that desktops want."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

SVG = Path(__file__).resolve().parent.parent / "desktop/hitherto_desktop/window/assets/icon.svg"


def write_icon(path: Path, size: int) -> Path:
    """As .png, .ico or .icns. The last two hold each smaller size too."""
    reader = QImageReader(str(SVG))
    reader.setScaledSize(QSize(size, size))
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromqimage(reader.read()).save(path)
    return path
