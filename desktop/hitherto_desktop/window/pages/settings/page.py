"""Everything about how memories are filed, found, tidied and kept."""

from hitherto_desktop.window.pages.sections import TabbedPage
from hitherto_desktop.window.pages.settings.categories import Categories
from hitherto_desktop.window.pages.settings.checkup import Checkup
from hitherto_desktop.window.pages.settings.encryption import Encryption
from hitherto_desktop.window.pages.settings.erasing import Erasing
from hitherto_desktop.window.pages.settings.llm import OptionalLlm
from hitherto_desktop.window.pages.settings.retention import Retention, Tidying
from hitherto_desktop.window.pages.settings.search_model import SearchModel
from hitherto_desktop.window.pages.settings.snapshots import Snapshots
from hitherto_desktop.window.session import Session


class SettingsPage(TabbedPage):
    def __init__(self, session: Session) -> None:
        super().__init__(
            session,
            "Settings",
            "",
            {
                "Categories": [Categories],
                "Models": [SearchModel, OptionalLlm],
                "Tidying": [Tidying, Retention],
                "Safekeeping": [Encryption, Snapshots, Checkup],
                "Your data": [Erasing],
            },
        )
