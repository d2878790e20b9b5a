"""Colours and type. They follow the system's light or dark theme and its font."""

from dataclasses import asdict, dataclass
from pathlib import Path
from string import Template
from typing import Literal, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

Appearance = Literal["system", "light", "dark"]

_ASSETS = Path(__file__).with_name("assets")
SIZES = {"title": 1.5, "heading": 1.2, "large": 1.08, "small": 0.9, "tiny": 0.8}


@dataclass(frozen=True, slots=True)
class Colours:
    window: str = "#ffffff"
    panel: str = "#f5f6f8"
    chip: str = "#eceef2"
    line: str = "#e4e7ec"
    border: str = "#d3d8e0"
    text: str = "#1b1f27"
    muted: str = "#596374"
    faint: str = "#9aa3b1"
    accent: str = "#2a62d9"  # Behind white text.
    accent_hover: str = "#2355c2"
    accent_text: str = "#2459cc"
    selected: str = "#e7eefc"
    good: str = "#17703c"
    good_ground: str = "#dff3e6"
    warning: str = "#a34f06"
    warning_ground: str = "#fdefdb"
    danger: str = "#bd2a2a"
    toast: str = "#262b35"


LIGHT = Colours()
DARK = Colours(
    window="#1b1d22",
    panel="#23262d",
    chip="#2e323b",
    line="#30343d",
    border="#424753",
    text="#e8eaee",
    muted="#a3abb9",
    faint="#6b7381",
    accent="#356be0",
    accent_hover="#467ae9",
    accent_text="#8fb3ff",
    selected="#253352",
    good="#76d49b",
    good_ground="#1d3828",
    warning="#f2ad63",
    warning_ground="#40301b",
    danger="#ff8f8a",
    toast="#3b414e",
)


class _Theme:
    def __init__(self) -> None:
        self.colours = LIGHT
        self.appearance: Appearance = "system"
        self.started_dark: bool | None = None


_theme = _Theme()


def colours() -> Colours:
    """Ask at each paint: the theme can change while the window is open."""
    return _theme.colours


def appearance() -> Appearance:
    return _theme.appearance


def font(size: str = "", weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    """The system's font at one of `SIZES`."""
    sized = QApplication.font()
    sized.setPointSizeF(_points(size))
    sized.setWeight(weight)
    return sized


def icon(name: str = "icon") -> QIcon:
    return QIcon(str(_ASSETS / f"{name}.svg"))


def dot(colour: str) -> QIcon:
    picture = QPixmap(64, 64)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(12, 16, 32, 32)
    return QIcon(picture)


def apply(chosen: Appearance = "system") -> None:
    app = cast(QApplication, QApplication.instance())
    hints = app.styleHints()
    if _theme.started_dark is None:
        # Some desktops name no scheme, and only hand over a dark palette.
        _theme.started_dark = app.palette().window().color().lightness() < 128
        app.setStyle("Fusion")
        hints.colorSchemeChanged.connect(_restyle)
    if chosen != _theme.appearance:
        _theme.appearance = chosen
        schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
        hints.setColorScheme(schemes.get(chosen, Qt.ColorScheme.Unknown))  # For the title bar.
    _restyle()


def _restyle() -> None:
    app = cast(QApplication, QApplication.instance())
    scheme = app.styleHints().colorScheme()
    system_dark = _theme.started_dark if scheme is Qt.ColorScheme.Unknown else scheme is Qt.ColorScheme.Dark
    dark = system_dark if _theme.appearance == "system" else _theme.appearance == "dark"
    _theme.colours = shades = DARK if dark else LIGHT
    sheet = Template((_ASSETS / "style.qss").read_text(encoding="utf-8")).safe_substitute(
        asdict(shades) | {size: f"{_points(size):.1f}pt" for size in SIZES}, assets=_ASSETS.as_posix()
    )
    if sheet != app.styleSheet():
        app.setPalette(_palette(shades))
        app.setStyleSheet(sheet)


def _points(size: str) -> float:
    system = QApplication.font()
    points = system.pointSizeF() if system.pointSizeF() > 0 else system.pixelSize() * 0.75
    return points * SIZES.get(size, 1)


def _palette(shades: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(shades.panel), QColor(shades.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in [
        (shades.text, texts),
        (shades.window, (role.Window, role.Base, role.ToolTipBase)),
        (shades.panel, (role.Button, role.AlternateBase)),
        (shades.accent, (role.Highlight, role.Accent)),
        (shades.accent_text, (role.Link,)),
        (shades.muted, (role.PlaceholderText,)),
        ("#ffffff", (role.HighlightedText,)),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(shades.faint))
    return palette
