"""The owner in brief, their patterns, what changed, and what assistants are told."""

from hitherto_desktop.window.pages.forms import SpaceChoice
from hitherto_desktop.window.pages.profile.brief import Brief, InProse
from hitherto_desktop.window.pages.profile.changes import WhatChanged
from hitherto_desktop.window.pages.profile.context import ContextBlock
from hitherto_desktop.window.pages.profile.patterns import CheckIns, Goals, OverTime, Themes
from hitherto_desktop.window.pages.sections import TabbedPage
from hitherto_desktop.window.session import Session


class ProfilePage(TabbedPage):
    def __init__(self, session: Session) -> None:
        super().__init__(
            session,
            "Profile",
            "Drawn from your memories, so it is never out of date. Each line leads to its source.",
            {
                "In brief": [InProse, Brief],
                "Patterns": [CheckIns, OverTime, Themes, Goals],
                "What changed": [WhatChanged],
                "As assistants get it": [ContextBlock],
            },
        )
        self.spaces = SpaceChoice(self.refresh)
        self.header.addWidget(self.spaces)

    def refresh(self) -> None:
        self.space = self.spaces.value
        self.session.read(
            self, lambda memories: memories.count_by("space"), self.spaces.offer_spaces, key="spaces"
        )
        super().refresh()
