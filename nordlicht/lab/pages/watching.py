"""What the lab's live pages compare, to tell whether they are behind."""

import hashlib

from nordlicht.lab.classroom.turns import Turns


def fingerprint(turns: Turns, *shown: object) -> str:
    queue = [[(each.who, each.what, each.begun.is_set()) for each in turn] for turn in turns.queue]
    return hashlib.sha256(repr((queue, shown)).encode()).hexdigest()[:16]
