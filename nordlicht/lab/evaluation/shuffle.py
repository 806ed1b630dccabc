"""Hiding the product's order from a model, so that taking the first option earns nothing."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from random import Random
from typing import Any

from orchestrator.harness import Failure, Json, Model, Reply, Request


@dataclass(frozen=True)
class Shuffled:
    """The model, with offers and every `enum` in an order that only `seed` decides.

    The order is the same in each round, so a prefix cache serves as it does in the product.
    """

    model: Model
    seed: str

    def __getattr__(self, name: str) -> Any:
        return getattr(self.model, name)

    async def complete(self, request: Request) -> Reply | Failure:
        places = self._places(request.messages)
        shown = replace(
            request,
            messages=[_message(each, places) for each in request.messages],
            tools=[
                replace(tool, parameters=self._schema(tool.parameters, places))
                for tool in request.tools
            ],
            response_schema=self._schema(request.response_schema, {}),
        )
        reply = await self.model.complete(shown)
        if isinstance(reply, Failure):
            return reply
        back = {new: old for old, new in places.items()}
        calls = [replace(call, arguments=_renamed(call.arguments, back)) for call in reply.calls]
        return replace(reply, calls=calls)

    def _places(self, messages: Sequence[Json]) -> dict[str, str]:
        """For each offer's id, the one whose place and id it takes: `U1` would tell the best."""
        places: dict[str, str] = {}
        for message in messages:
            facts = json.loads(message["content"]) if message["role"] == "tool" else {}
            offers = [fact for fact in facts.get("ergebnis", ()) if "id" in fact]
            for _, of_one_need in groupby(offers, lambda offer: offer.get("fuer")):
                ids = [offer["id"] for offer in of_one_need]
                places.update(zip(ids, self._mixed(ids, "offers"), strict=True))
        return places

    def _schema(self, schema: Any, places: Mapping[str, str]) -> Any:
        match schema:
            case {"enum": list(options)}:
                return schema | {"enum": self._mixed(_renamed(options, places), "enum")}
            case dict():
                return {name: self._schema(each, places) for name, each in schema.items()}
            case list():
                return [self._schema(each, places) for each in schema]
            case _:
                return schema

    def _mixed(self, options: Iterable[Any], salt: str) -> list[Any]:
        return sorted(options, key=lambda each: Random(f"{self.seed} {salt} {each}").random())


def _message(message: Json, places: Mapping[str, str]) -> Json:
    if calls := message.get("tool_calls"):
        return message | {"tool_calls": [_call(each, places) for each in calls]}
    if message["role"] != "tool" or "ergebnis" not in (seen := json.loads(message["content"])):
        return message
    moved = {places[fact["id"]]: fact for fact in seen["ergebnis"] if "id" in fact}
    facts = [moved[f["id"]] | {"id": f["id"]} if "id" in f else f for f in seen["ergebnis"]]
    return message | {"content": _compact(seen | {"ergebnis": facts})}


def _call(call: Json, places: Mapping[str, str]) -> Json:
    arguments = _renamed(json.loads(call["function"]["arguments"]), places)
    return call | {"function": call["function"] | {"arguments": _compact(arguments)}}


def _renamed(value: Any, ids: Mapping[str, str]) -> Any:
    match value:
        case str():
            return ids.get(value, value)
        case dict():
            return {name: _renamed(each, ids) for name, each in value.items()}
        case list():
            return [_renamed(each, ids) for each in value]
        case _:
            return value


def _compact(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
