from datetime import datetime, timedelta

import pytest

from hitherto import times


@pytest.fixture
def travel(monkeypatch):
    """Moves Hitherto's clock by that many days."""
    ahead = [timedelta()]

    class Clock(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + sum(ahead, timedelta())

    monkeypatch.setattr(times, "datetime", Clock)
    return lambda days: ahead.append(timedelta(days))
