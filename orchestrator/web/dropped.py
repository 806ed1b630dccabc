"""What became of the files that were dropped, and the clerk's say on those that may be replies."""

import hmac
from dataclasses import dataclass, field

from fastapi import APIRouter, Request, Response

from orchestrator.desk import cases, inbox, revisions, runs
from orchestrator.desk.desk import Desk
from orchestrator.desk.errors import Repeated
from orchestrator.trip.anfrage import Nachricht
from orchestrator.web.forms import Fields, Typed
from orchestrator.web.rendering import render, see
from orchestrator.web.session import AtDesk, Quoter
from servers.common.errors import InputError
from servers.common.wire import Wire

router = APIRouter()


class Dropped(Wire):
    """Until the clerk decides, it is stored nowhere but in the form."""

    name: str
    nachricht: Nachricht

    def sealed(self, desk: Desk) -> str:
        """Signed, since a `Nachricht` is vetted only as it is loaded."""
        return f"{_seal(desk, content := self.model_dump_json())} {content}"

    @classmethod
    def unsealed(cls, desk: Desk, sealed: str) -> "Dropped":
        seal, _, content = sealed.partition(" ")
        if not hmac.compare_digest(seal.encode(), _seal(desk, content).encode()):
            raise InputError("Das Formular ist veraltet. Bitte legen Sie die Mails neu ab.")
        return cls.model_validate_json(content)


@dataclass
class Batch:
    desk: Desk
    by: str
    typed: Fields
    stored: list[tuple[str, str, str]] = field(default_factory=list)
    """The file's name, what became of it, and its case."""
    refused: list[tuple[str, InputError]] = field(default_factory=list)
    waiting: list[tuple[Dropped, list[inbox.Match], InputError | None]] = field(
        default_factory=list
    )

    async def sort_in(self, each: Dropped) -> None:
        # A form that is sent twice finds the case that it has just made.
        found = await inbox.matches(self.desk, each.nachricht)
        if found and not await runs.submitted(self.desk, self.by, self._key(each)):
            self.waiting.append((each, found, None))
        else:
            await self.submit(each)

    async def submit(self, each: Dropped) -> None:
        holds = "holds" in self.typed
        run = await runs.submit(
            self.desk, each.nachricht, by=self.by, holds=holds, key=self._key(each)
        )
        self.stored.append((each.name, "Neuer Vorgang", run.case_id))

    async def reply(self, case_id: str, replies: list[Dropped]) -> None:
        case, outcome = await cases.get(self.desk, case_id), "Als Antwort übernommen"
        try:
            nachrichten = (each.nachricht for each in replies)
            run = await revisions.reply(self.desk, case.run_id, *nachrichten, by=self.by)
            outcome = "War schon im Vorgang" if run.id == case.run_id else outcome
        except Repeated:
            pass
        self.stored += [(each.name, outcome, case_id) for each in replies]

    def response(self, request: Request) -> Response:
        if len(self.stored) == 1 and not (self.refused or self.waiting):
            return see(f"/cases/{self.stored[0][2]}")
        return render(request, "dropped.html", batch=self, GRUENDE=inbox.GRUENDE)

    def _key(self, each: Dropped) -> str:
        # With the message in the key, going back and sending another enquiry is no repeat.
        said = each.nachricht.model_dump_json(exclude={"received"})
        return self.typed["key"] and f"{self.typed['key']} {'holds' in self.typed} {said}"


@router.post("/dropped")
async def decide(request: Request, desk: AtDesk, user: Quoter, typed: Typed) -> Response:
    chosen: dict[str, list[Dropped]] = {}
    for number in range(inbox.MAX_FILES):
        if sealed := typed[f"mail-{number}"]:
            # Replies to one case make one run, since a case runs only one at a time.
            target = typed[f"case-{number}"] or f"new-{number}"
            chosen.setdefault(target, []).append(Dropped.unsealed(desk, sealed))
    batch = Batch(desk, user.name, typed)
    for target, mails in chosen.items():
        try:
            if target.startswith("new"):
                await batch.submit(mails[0])
            else:
                await batch.reply(target, mails)
        except InputError as error:
            batch.waiting += [(m, await inbox.matches(desk, m.nachricht), error) for m in mails]
    return batch.response(request)


def _seal(desk: Desk, content: str) -> str:
    key = hmac.digest(desk.approval_key.encode(), b"dropped mail", "sha256")
    return hmac.new(key, content.encode(), "sha256").hexdigest()
