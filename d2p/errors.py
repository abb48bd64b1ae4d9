"""The failures that a user can cause. Each carries the SZS status that reports it."""


class D2PError(Exception):
    """A failure whose message is written for the user, and is shown without a traceback."""

    status = "Error"
    span: tuple[str, int, int] | None = None  # The file, and the characters of it that are at fault.


class InputError(D2PError):
    status = "InputError"


class TPTPSyntaxError(InputError):
    status = "SyntaxError"


class SemanticError(InputError):
    status = "SemanticError"


class IllTyped(SemanticError):
    status = "TypeError"


class Inappropriate(InputError):
    status = "Inappropriate"


class LimitExceeded(D2PError):
    status = "ResourceOut"


class OutOfTime(D2PError):
    status = "Timeout"


class ProofRejected(D2PError):
    """The checker found the proof wrong."""
