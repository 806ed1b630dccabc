"""A lab supplier as an HTTP app."""

import hmac
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Literal

from pydantic import ValidationError
from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from nordlicht.lab.suppliers import faults, stock
from nordlicht.lab.suppliers.books import Books
from nordlicht.lab.suppliers.modes import Mode
from servers.common.clock import Clock, now, today
from servers.common.wire import Wire, explain
from servers.lieferanten.schema import Angebot, Art, Bedarf, Vorreservierung

ARTEN: dict[str, Art] = {"hotel": "unterkunft", "bus": "bus", "programm": "programm"}

# 24 months, wherever a leap day falls.
_HORIZON = timedelta(days=731)
_Handler = Callable[[Request, Mode], Awaitable[Response]]


class _Switch(Wire):
    mode: Mode


def build(
    name: Literal["hotel", "bus", "programm"],
    folder: Path,
    *,
    token: str,
    lab_token: str,
    clock: Clock = now,
) -> Starlette:
    """`token` opens the business routes, `lab_token` those under `/lab`."""
    if not token or not lab_token:
        raise ValueError("a lab supplier needs both tokens")
    books = Books(folder / f"{name}.sqlite3", clock)
    supplier = _Supplier(name, books, clock)

    def business(op: str, method: str, path: str, handler: _Handler) -> Route:
        async def endpoint(request: Request) -> Response:
            named, mode = request.path_params, await supplier.mode_for(request)
            books.note(op, named.get("key"), mode, named.get("approval"))
            _authorise(request, token)
            return faults.instead_of_working(mode) or await handler(request, mode)

        return Route(path, endpoint, methods=[method])

    def lab(path: str, view: Callable[[], object]) -> Route:
        async def endpoint(request: Request) -> Response:
            _authorise(request, lab_token)
            return _json(view())

        return Route(path, endpoint)

    async def switch(request: Request) -> Response:
        _authorise(request, lab_token)
        wanted = _Switch.model_validate_json(await request.body())
        if wanted.mode is Mode.KILL:
            raise HTTPException(422, "Ein Lieferant beendet sich nicht selbst.")
        if fall := request.path_params.get("fall"):
            books.apart[fall] = wanted.mode
        else:
            supplier.mode = wanted.mode
        return _json(wanted)

    async def rejoin(request: Request) -> Response:
        _authorise(request, lab_token)
        books.apart.pop(request.path_params["fall"], None)
        return _json({"mode": supplier.mode})

    app = Starlette(
        routes=[
            Route("/health", _json({"status": "ok"})),
            business("read", "POST", "/angebote", supplier.read),
            business("hold", "PUT", "/reservierungen/{key}", supplier.hold),
            business(
                "adjust", "PUT", "/reservierungen/{key}/anpassungen/{approval}", supplier.adjust
            ),
            business("lookup", "GET", "/reservierungen/{key}", supplier.lookup),
            business("release", "DELETE", "/reservierungen/{key}", supplier.release),
            lab("/lab/calls", books.calls),
            lab("/lab/holds", books.holds),
            lab("/lab/mode", lambda: {"mode": supplier.mode}),
            Route("/lab/mode", switch, methods=["PUT"]),
            Route("/lab/cases/{fall}", switch, methods=["PUT"]),
            Route("/lab/cases/{fall}", rejoin, methods=["DELETE"]),
        ],
        exception_handlers={ValidationError: _refuse, ClientDisconnect: _refuse},
    )
    app.state.books = books
    return app


class _Supplier:
    def __init__(self, name: str, books: Books, clock: Clock) -> None:
        self.mode = Mode.OK
        self._name = name
        self._books = books
        self._clock = clock

    async def mode_for(self, request: Request) -> Mode:
        """A request names its case in its need, or else by the key of a hold."""
        fall = None
        if self._books.apart:
            fall = self._books.case_of(request.path_params.get("key", ""))
            with suppress(ValueError, KeyError, AttributeError, TypeError, ClientDisconnect):
                body = await request.json()
                fall = str(body.get("bedarf", body)["fall"])
        return self._books.apart.get(fall or "", self.mode)

    async def read(self, request: Request, mode: Mode) -> Response:
        bedarf = Bedarf.model_validate_json(await request.body())
        items = stock.items(ARTEN[self._name], bedarf)
        return _json([faults.distort(self._angebot(item, bedarf), mode) for item in items])

    async def hold(self, request: Request, mode: Mode) -> Response:
        vorreservierung = Vorreservierung.model_validate_json(await request.body())
        items = self._holdable(vorreservierung.bedarf)
        item = next((item for item in items if item.id == vorreservierung.angebot), None)
        record = self._books.hold(request.path_params["key"], vorreservierung, item)
        return faults.after_holding(mode) or _json(record)

    async def adjust(self, request: Request, mode: Mode) -> Response:
        bedarf, named = Bedarf.model_validate_json(await request.body()), request.path_params
        record = self._books.adjust(named["key"], named["approval"], bedarf, self._holdable(bedarf))
        return faults.after_holding(mode) or _json(record)

    async def lookup(self, request: Request, _: Mode) -> Response:
        return _json(self._books.lookup(request.path_params["key"]))

    async def release(self, request: Request, _: Mode) -> Response:
        return _json(self._books.release(request.path_params["key"]))

    def _holdable(self, bedarf: Bedarf) -> list[stock.Item]:
        return stock.items(ARTEN[self._name], bedarf) if self._on_sale(bedarf) else []

    def _on_sale(self, bedarf: Bedarf) -> bool:
        return bedarf.anreise <= today(self._clock) + _HORIZON

    def _angebot(self, item: stock.Item, bedarf: Bedarf) -> Angebot:
        fits = self._books.fits(item, bedarf, besides=bedarf.fall)
        return Angebot(
            id=item.id,
            lieferant=self._name,
            art=bedarf.art,
            bezeichnung=item.bezeichnung,
            ort=item.ort,
            beschreibung=item.beschreibung,
            merkmale=item.merkmale,
            anreise=bedarf.anreise,
            abreise=bedarf.abreise,
            status=("frei" if self._on_sale(bedarf) else "auf_anfrage") if fits else "ausgebucht",
            stand=self._clock(),
            tarife=item.tarife,
            freiplatz_ab=item.freiplatz_ab,
            drittland=item.drittland,
            stichworte=list(item.stichworte),
            max_personen=item.max_personen,
            einheiten=item.einheiten,
        )


def _authorise(request: Request, token: str) -> None:
    given = request.headers.get("authorization", "").encode()
    if not hmac.compare_digest(given, f"Bearer {token}".encode()):
        raise HTTPException(401, headers={"WWW-Authenticate": "Bearer"})


def _json(value: object, status: int = 200) -> Response:
    return Response(to_json(value), status, media_type="application/json")


async def _refuse(_: Request, error: Exception) -> Response:
    cause = explain(error) if isinstance(error, ValidationError) else "Die Anfrage brach ab."
    return _json({"error": cause}, 422)
