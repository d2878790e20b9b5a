"""How Windows behaves, imitated where it matters."""

import os
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from hitherto import disk
from hitherto.home import home_folder
from hitherto.times import format_day, to_local


class WindowsMoment(datetime):
    def astimezone(self, tz=None):
        if tz is None and not 1970 <= self.year <= 3000:
            raise OSError(22, "Invalid argument")
        return super().astimezone(tz)


@pytest.mark.parametrize("year", [1955, 9000])
def test_days_that_windows_has_no_local_time_for(year):
    noon = to_local(WindowsMoment(year, 6, 15, 12))
    assert (noon.hour, noon.tzinfo is not None) == (12, True)
    assert format_day(noon.astimezone(UTC)) == f"15 Jun {year}"


@pytest.mark.parametrize(("refusals", "left"), [(2, b"new"), (3, b"old")])
def test_a_file_that_is_held_open_is_waited_for_a_while(tmp_path, monkeypatch, refusals, left):
    old, new = tmp_path / "old", tmp_path / "new"
    old.write_bytes(b"old")
    new.write_bytes(b"new")
    answers = [PermissionError] * refusals

    def replace(source, target):
        if answers:
            raise answers.pop()
        return os.replace(source, target)  # noqa: PTH105

    monkeypatch.setattr(disk, "_PAUSES", (0, 0))
    monkeypatch.setattr(Path, "replace", replace)
    if left == b"old":
        with pytest.raises(PermissionError):
            disk.replace(new, old)
    else:
        disk.replace(new, old)
    assert old.read_bytes() == left


def test_the_store_is_outside_appdata(monkeypatch):
    monkeypatch.delenv("HITHERTO_HOME")
    monkeypatch.setattr(sys, "platform", "win32")
    assert home_folder() == (Path.home() / ".hitherto").resolve()
