"""What a caller of `load_model` may want to tell apart."""

from servers.common.errors import InputError


class NoLocalModel(InputError):
    """This machine runs no default model, through no slip in a setting."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} Ohne Sprachmodell geht es mit --model rules.")
        self.cause = cause
