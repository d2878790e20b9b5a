"""Gets the search model ready once a store is open."""

from collections.abc import Callable

from hitherto.errors import CancelledError, HithertoError
from hitherto_desktop.window.session import Session


def prepare_model(session: Session, then: Callable[[], object]) -> None:
    """`then` follows on another thread. Both at once would leave the GUI thread too few turns."""

    def follow(_: None = None) -> None:
        session.run(session, then, lambda _: None)

    def go_on(downloaded: bool) -> None:
        if downloaded:
            session.read(session, lambda memories: memories.warm_up(), follow)
        else:
            download_model(session)
            follow()

    session.read(session, lambda memories: memories.embedder.downloaded, go_on)


def download_model(session: Session) -> None:
    def failed(error: HithertoError) -> None:
        cause = "The download was stopped." if isinstance(error, CancelledError) else error.cause
        if session.is_open:
            remedy = "Until the search model is here, memories are kept and found by keyword."
            session.fail(HithertoError(cause, remedy), retry=lambda: download_model(session))

    title = "Downloading the search model, once"
    session.start(session, title, lambda memories, progress: memories.embedder.load(progress), failed=failed)
