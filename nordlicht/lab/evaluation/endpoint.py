"""Two tiny requests that show, before a long evaluation, whether an endpoint can do the job."""

import asyncio
import re
from collections.abc import Callable
from contextlib import aclosing

from orchestrator.harness import (
    Failure,
    Model,
    Reply,
    Request,
    ToolCall,
    ToolSpec,
    closed,
    invalid,
    one_of,
)
from orchestrator.models import OpenAIModel
from orchestrator.models.completion import CUT_OFF, THOUGHT_TOO_LONG, parse_json
from orchestrator.models.quirks import BriefRequest
from orchestrator.team.tools import LESEN
from servers.common.errors import ErrorClass, InputError

_SECONDS = 45
_TRIES = 2  # A run, too, forgives one bad reply.
_TOOLS = BriefRequest(
    "kalkulation",
    [
        {"role": "system", "content": "Du arbeitest nur mit Werkzeugen."},
        {"role": "user", "content": "Frage die Lieferanten nach einem Bus."},
    ],
    [ToolSpec(LESEN, "Fragt die Lieferanten nach Angeboten.", closed(art=one_of(["bus"])))],
    "required",
)
_SCHEMA = BriefRequest(
    "pruefer",
    [
        {"role": "system", "content": "Du prüfst Angebote."},
        {"role": "user", "content": "Gewünscht ist ein Bus, und angeboten wird ein Bus."},
    ],
    response_schema=closed(urteil=one_of(["in_ordnung"])),
)
_NO_TOOLS = (
    "Der Endpunkt kann keine Werkzeuge aufrufen, also entsteht kein Preis. {}\n"
    "Bitte ein Modell wählen, das Werkzeuge (tools) beherrscht, und sie im Server einschalten: "
    "bei llama-server mit --jinja, bei vLLM mit --enable-auto-tool-choice und --tool-call-parser. "
    "Ein kleines Modell läuft auch ohne Server, mit --model local:NAME."
)
_NO_SCHEMA = (
    "Der Endpunkt hält sich nicht an ein JSON-Schema, also bleibt es beim Standardtext, und der "
    "pruefer fällt aus. {}\n"
    "Bitte einen Server wählen, der response_format mit json_schema durchsetzt, oder ein "
    "größeres Modell."
)
_THINKS = "Das Modell denkt länger nach, als es darf. Bitte NORDLICHT_REPLY_TOKENS erhöhen."
_SLOW = (
    "Der Endpunkt hat die kurzen Proben nicht binnen {:g} s beantwortet; ungeprüft bleibt, ob er "
    "{}. Für ein so langsames Modell bitte NORDLICHT_REPLY_SECONDS erhöhen."
)


def check_endpoint(
    model: Model, warn: Callable[[str], None], *, go_on: bool, seconds: float = _SECONDS
) -> None:
    """Raises `InputError` for an endpoint that could price nothing, unless told to `go_on`."""
    if isinstance(model, OpenAIModel) and (fatal := asyncio.run(_check(model, warn, seconds))):
        if not go_on:
            raise InputError(f"{fatal}\nMit --json wird trotzdem gemessen.")
        warn(fatal)


async def _check(model: OpenAIModel, warn: Callable[[str], None], seconds: float) -> str | None:
    until, unchecked = asyncio.get_running_loop().time() + seconds, "Werkzeuge aufruft"
    async with aclosing(model):  # Its connections belong to this event loop.
        try:
            if failure := await _ask(model, _TOOLS, _called, until):
                return _advice(_NO_TOOLS, failure, "werkzeug|tool|function")
            unchecked = "einem Schema folgt"
            if failure := await _ask(model, _SCHEMA, _judged, until):
                warn(_advice(_NO_SCHEMA, failure, "schema|response_format"))
        except TimeoutError:
            warn(_SLOW.format(seconds, unchecked))
    return None


async def _ask(
    model: Model, request: Request, judge: Callable[[Reply], Failure | None], until: float
) -> Failure | None:
    failure = None
    try:
        async with asyncio.timeout_at(until):
            for _ in range(_TRIES):
                reply = await model.complete(request)
                failure = reply if isinstance(reply, Failure) else judge(reply)
                if failure is None or failure.error is ErrorClass.PERMANENT:
                    break
    except TimeoutError:
        # A model that reasons gets its room only in the second try, so the first proves nothing.
        if failure in (None, THOUGHT_TOO_LONG):
            raise
    return failure


def _advice(unable: str, failure: Failure, subject: str) -> str:
    """A wrong key or a dead server says nothing about what the endpoint can do."""
    if failure == THOUGHT_TOO_LONG:
        return _THINKS
    if failure == CUT_OFF:
        return unable.format("Statt der kurzen Antwort kam ein langer Text.")
    if failure.error is ErrorClass.INVALID or re.search(subject, failure.reason, re.IGNORECASE):
        return unable.format(failure.reason)
    return failure.reason


def _called(reply: Reply) -> Failure | None:
    if not reply.calls:
        return invalid("Statt des verlangten Aufrufs kam Text.")
    right = ToolCall(LESEN, {"art": "bus"}) in reply.calls
    return None if right else invalid("Der Aufruf passte nicht zum angebotenen Werkzeug.")


def _judged(reply: Reply) -> Failure | None:
    right = parse_json(reply.text) == {"urteil": "in_ordnung"}
    return None if right else invalid("Die Antwort war nicht das verlangte JSON.")
