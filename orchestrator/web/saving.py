"""What every form that continues a case has in common: a new run, or an error at the form."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request, Response

from orchestrator.desk import revisions, runs
from orchestrator.desk.aenderung import Aenderung
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Conflict, Repeated
from orchestrator.desk.records import Run
from orchestrator.web.case import case_page
from orchestrator.web.forms import Fields, Typed
from orchestrator.web.rendering import see
from orchestrator.web.session import AtDesk, Quoter
from servers.common.errors import InputError

_PATIENCE = 1
_Refusal = Callable[[InputError], Awaitable[Response]]


@dataclass(frozen=True)
class Submission:
    request: Request
    desk: Desk
    by: str
    run: Run
    typed: Fields

    def changed(self, shown: Mapping[str, str]) -> Fields:
        """Only these are filled in again after an error, so a retry undoes nobody else's work."""
        changed = self.request.state.typed = self.typed.differing(shown)
        return changed

    async def revise(
        self, aenderung: Callable[[], Aenderung], refused: _Refusal | None = None
    ) -> Response:
        return await self.save(
            lambda: revisions.revise(self.desk, self.run.id, aenderung(), by=self.by), refused
        )

    async def save(
        self, change: Callable[[], Awaitable[Run]], refused: _Refusal | None = None
    ) -> Response:
        """`refused` shows a slip in a form that is not on the case's page."""
        path = f"/cases/{self.run.case_id}"
        try:
            # Most revisions ask no model. Waiting for them spares the clerk a page that flashes by.
            with suppress(Repeated, TimeoutError):
                if (run := await change()).id == self.run.id:
                    return see(f"{path}?known=true#status")
                async with asyncio.timeout(_PATIENCE):
                    async for _ in runs.until_ended(self.desk, run.id):
                        pass
        except InputError as error:
            if refused and not isinstance(error, Conflict):
                return await refused(error)
            return await case_page(self.request, self.desk, self.run.case_id, error=error)
        return see(path)


async def _submission(
    request: Request, desk: AtDesk, user: Quoter, typed: Typed, id: str
) -> Submission:
    return Submission(request, desk, user.name, await runs.get(desk, id), typed)


Submitted = Annotated[Submission, Depends(_submission)]
