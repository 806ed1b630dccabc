"""The person's side: seeing what waits, deciding it, and reading the log."""

import threading
import time
from collections.abc import Callable, Iterable
from typing import Any

from orchestrator.gateway import approvals, journal, pins, wording
from orchestrator.gateway.approvals import LIVE, Status
from orchestrator.store.database import Database
from servers.common.clock import Clock, now
from servers.common.errors import InputError

_DECISIONS: dict[str, Status] = {
    "approve": "approved",
    "reject": "rejected",
    "done": "done",
    "undone": "failed",
}
_HELP = "Type approve ID or reject ID; for an unknown outcome, done ID or undone ID. Ctrl-C ends."


class Console:
    def __init__(self, database: Database, say: Callable[[str, str], None], clock: Clock = now):
        self._write, self._say, self._clock = database.write_now, say, clock
        self._seen: dict[str, object] = {}

    def approvals(self) -> list[dict[str, Any]]:
        return [
            {name: getattr(each, name) for name in ("id", "tool", "arguments", "status")}
            for each in self._write(approvals.listed, self._clock())
        ]

    def calls(self, count: int) -> list[dict[str, Any]]:
        return self._write(journal.last, count)

    def overview(self) -> None:
        if not self._news(ended=10):
            self._say("No call waits.", "")

    def watch(self, typed: Iterable[str]) -> None:
        """A decision names its id, so that no key pressed too early can hit the next call."""

        def show() -> None:
            while True:
                self._news(ended=100, known_only=True)
                time.sleep(0.2)

        self._say(_HELP, "dim")
        screen = threading.Thread(target=show, daemon=True)
        screen.start()
        for line in typed:
            try:
                match line.lower().split():
                    case [word, approval_id] if word in _DECISIONS:
                        self._write(approvals.decide, approval_id, _DECISIONS[word], self._clock())
                    case _:
                        self._say(_HELP, "dim")
            except InputError as error:
                self._say(str(error), "red")
        screen.join()

    def decide(self, word: str, approval_id: str) -> None:
        approval = self._write(approvals.decide, approval_id, _DECISIONS[word], self._clock())
        self._show(wording.approval(approval, whole=False))

    def accept(self, tool: str) -> None:
        self._show(
            wording.change(
                f"Accepted the new {tool}. Reconnect your client to see it.",
                self._write(pins.accept, tool),
            )
        )

    def log(self, count: int) -> None:
        for call in (calls := self.calls(count)):
            self._show(wording.call(call))
        if not calls:
            self._say("No call was made yet.", "")

    def _news(self, ended: int, known_only: bool = False) -> bool:
        """Show what has changed since the last look, and say whether anything waits."""
        listed = self._write(approvals.listed, self._clock(), ended)
        for each in sorted(listed, key=lambda each: (each.status in LIVE, each.opened_at)):
            was = self._seen.get(each.id)
            if was != each.status and (was or each.status in LIVE or not known_only):
                whole = each.status == "unknown" or (each.status in LIVE and not was)
                self._show(wording.approval(each, whole=whole))
                self._seen[each.id] = each.status
        for tool, diff in self._write(pins.changes).items():
            if self._seen.get(f"tool {tool}") != diff:
                title = f"{tool} has changed, and is withheld until: gateway accept CONFIG {tool}"
                self._show(wording.change(title, diff))
                self._seen[f"tool {tool}"] = diff
        return any(each.status in LIVE for each in listed)

    def _show(self, lines: Iterable[str]) -> None:
        head, *body = map(wording.visible, lines)
        self._say(head, "bold")
        if body:
            self._say("\n".join([*body, ""]), "")
