"""Connecting assistants, their limits, what they read, and HTTP."""

from hitherto_desktop.window.pages.assistants.access import Access
from hitherto_desktop.window.pages.assistants.connect import Clients
from hitherto_desktop.window.pages.assistants.http import OverHttp
from hitherto_desktop.window.pages.assistants.reads import ReadLog
from hitherto_desktop.window.pages.sections import TabbedPage
from hitherto_desktop.window.session import Session


class AssistantsPage(TabbedPage):
    def __init__(self, session: Session) -> None:
        super().__init__(
            session,
            "Assistants",
            "Each one that you connect shares this memory, within the limits that you set.",
            {
                "Connect": [Clients],
                "Who sees what": [Access],
                "What they read": [ReadLog],
                "Over HTTP": [OverHttp],
            },
        )
