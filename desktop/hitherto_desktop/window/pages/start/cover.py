"""A narrow column in the middle of the window."""

from PySide6.QtWidgets import QWidget

from hitherto_desktop.window.widgets import Part, boxed, column, row, scrolling


def centre(cover: QWidget, name: str, *parts: Part) -> None:
    middle = boxed(column(None, *parts, None, spacing=12))
    middle.setMaximumWidth(cover.fontMetrics().averageCharWidth() * 94)
    centred = row(None, middle, None, margin=20)
    centred.setStretchFactor(middle, 100)
    cover.setLayout(column(scrolling(boxed(centred), name)))
