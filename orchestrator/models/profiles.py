"""What a model is asked, and how much it sees. docs/benchmarks.md has the measurements."""

import json
import os
from typing import Literal

from pydantic import Field

from orchestrator.harness.model import Model
from servers.common.errors import InputError
from servers.common.wire import Wire


class Profile(Wire):
    writes: bool
    """It is asked for more than a choice: its own order of calls, prose and quotes."""
    excerpt: int = Field(ge=0, le=50_000)
    """The characters of the enquiry that it sees while it chooses offers and text blocks."""
    offers: int = Field(ge=1, le=50)
    """How many it sees of each supplier, beside the cheapest. With 1, code's rank chooses."""
    matches: bool
    """Whether kalkulation matches requests to programme offers."""
    reviews: Literal["tone", "all"]
    """Whether pruefer judges only the letter's tone, or also what the offer overlooks."""
    sure: float = Field(default=0.6, ge=0, le=1)
    """The confidence from which a match is a position."""
    likely: float = Field(default=0.4, ge=0, le=1)
    """The confidence from which a match is a suggestion."""


PROFILES = {
    "writer": Profile(writes=True, excerpt=6000, offers=5, matches=True, reviews="all"),
    "chooser": Profile(writes=False, excerpt=60, offers=1, matches=True, reviews="all"),
    "minimal": Profile(writes=False, excerpt=160, offers=2, matches=False, reviews="tone"),
}


def profile_of(model: Model) -> Profile:
    """`capable` decides for a model without a profile, and wherever a program has changed it."""
    own: Profile | None = getattr(model, "profile", None)
    if own and own.writes == model.capable:
        return own
    return PROFILES["writer" if model.capable else "minimal"]


def configured(default: Profile) -> Profile:
    """NORDLICHT_PROFILE names a profile, or has as JSON what differs from the model's own."""
    if not (wanted := os.environ.get("NORDLICHT_PROFILE", "").strip()):
        return default
    try:
        return PROFILES.get(wanted) or Profile.model_validate(dict(default) | json.loads(wanted))
    except (ValueError, TypeError):
        raise InputError(
            f"NORDLICHT_PROFILE ist {', '.join(PROFILES)} oder ein JSON-Objekt mit gültigen "
            f"Werten für {', '.join(Profile.model_fields)}."
        ) from None
