"""Errors that a person can act on: each names its cause and a remedy."""


class HithertoError(Exception):
    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


class InvalidInputError(HithertoError):
    """Text, a date, a file or an option that cannot be used as given."""


class NotFoundError(HithertoError):
    """Nothing has that id or name, as far as the caller may know."""


class NotAllowedError(HithertoError):
    """The caller's rank or grant does not cover the action."""


class ConflictError(HithertoError):
    """Something changed meanwhile, and going on would overwrite it."""


class StoreError(HithertoError):
    """The store cannot be opened, read or written."""


class ModelError(HithertoError):
    """A model is missing, damaged or cannot be downloaded."""


class CancelledError(HithertoError):
    """Raised by a progress callback to stop long work at a safe point."""

    def __init__(self) -> None:
        super().__init__("The work was cancelled.", "Start it again to go on from where it stopped.")
