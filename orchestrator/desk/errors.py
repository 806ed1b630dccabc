"""Why the desk refuses a request. Each front end shows the message in its own way."""

from servers.common.errors import InputError

SUPERSEDED = "Zu diesem Vorgang gibt es schon eine neuere Fassung."


class NotFound(InputError):
    pass


class Conflict(InputError):
    """The request does not fit the state that things are in."""


class Repeated(Conflict):
    """The same person has just made this very change, as a double click does."""


class NotConfirmed(InputError):
    """A supplier had to be asked first, and gave no usable answer. Nothing has changed."""


class QueueFull(InputError):
    pass


def status_of(error: InputError) -> int:
    """The HTTP status that the API and the pages answer with."""
    statuses = {NotFound: 404, Conflict: 409, NotConfirmed: 424, QueueFull: 429}
    return next((status for kind, status in statuses.items() if isinstance(error, kind)), 422)
