"""A new passphrase, typed twice and rated as it is typed."""

from PySide6.QtWidgets import QWidget

from hitherto_desktop.window.pages.forms import Secret, labelled, revealer
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Label, column, restyle, row
from hitherto_sync import PassphraseError, Strength, passphrase_strength

_ADVICE = "Four or more unrelated words are easy to remember and hard to guess."


class NewPassphrase(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.first, self._again = Secret("New passphrase"), Secret("The same again")
        self._rating = Label(_ADVICE, "muted")
        fields = row(labelled("New passphrase", self.first), labelled("The same again", self._again))
        self.setLayout(column(fields, self._rating, revealer(self.first, self._again)))
        self.first.textChanged.connect(self._rate)

    def typed(self) -> str:
        if self.first.text() != self._again.text():
            self._again.setFocus()
            raise PassphraseError("The two passphrases differ.", "Type the same one twice.")
        return self.first.text()

    def _rate(self, text: str) -> None:
        self._session.read(self, lambda _: passphrase_strength(text), self._show, key="strength")

    def _show(self, strength: Strength) -> None:
        if not self.first.text():
            text, look = _ADVICE, "muted"
        elif strength.acceptable:
            text, look = "Strong enough.", "good"
        else:
            text, look = f"Too easy to guess. {strength.advice}", "error"
        self._rating.setText(text)
        restyle(self._rating, "look", look)
