"""A program written against a release keeps working."""

import copy
import json

import pytest

from tests.compatibility.surface import SNAPSHOTS, surface

CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems")


def snapshot(name):
    return json.loads((SNAPSHOTS / f"{name}.json").read_text("utf-8"))


def variants(schema, root):
    if "$ref" in schema:
        target = root
        for key in schema["$ref"].split("/")[1:]:
            target = target[key]
        return variants(target, root)
    return (
        [v for each in schema["anyOf"] for v in variants(each, root)]
        if "anyOf" in schema
        else [schema]
    )


def schema_breaks(path, old, new, roots, is_input):
    before, after = (
        {v.get("type"): v for v in variants(s, r)} for s, r in zip((old, new), roots, strict=True)
    )
    if not is_input and after.keys() - before.keys():
        yield f"{path} may have a new type"
    for kind, was in before.items():
        if (now := after.get(kind)) is None:
            yield f"{path} is no longer {kind}"
            continue
        if set(was.get("enum", ())) - set(now.get("enum", was.get("enum", ()))):
            yield f"{path} lost a value"
        stricter, looser = (now, was) if is_input else (was, now)
        for name in set(stricter.get("required", ())) - set(looser.get("required", ())):
            yield f"{path}.{name} is {'now' if is_input else 'no longer'} required"
        if is_input and (
            any(now.get(key, float("inf")) < was.get(key, float("inf")) for key in CEILINGS)
            or any(now.get(key, -float("inf")) > was.get(key, -float("inf")) for key in FLOORS)
            or now.get("pattern") not in (None, was.get("pattern"))
        ):
            yield f"{path} accepts less"
        parts = [{**s.get("properties", {}), "[]": s.get("items")} for s in (was, now)]
        for name, part in parts[0].items():
            if part is not None and parts[1].get(name) is None:
                yield f"{path}.{name} is gone"
            elif part is not None:
                yield from schema_breaks(f"{path}.{name}", part, parts[1][name], roots, is_input)


def operations(document):
    """Each route as the schemas of what it takes and of what it gives."""
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            given = route.get("parameters", [])
            takes = {each["name"]: each["schema"] for each in given}
            required = [each["name"] for each in given if each.get("required")]
            for body in route.get("requestBody", {}).get("content", {}).values():
                takes["body"], required = body["schema"], [*required, "body"]
            gives = {
                f"{status} {media}": content.get("schema", {})
                for status, response in route["responses"].items()
                for media, content in response.get("content", {"": {}}).items()
            }
            yield (
                f"{method} {path}",
                ({"properties": takes, "required": required}, {"properties": gives}),
            )


def breaks(name, old, new):
    """All that a client of `old` could trip over in `new`."""
    before, after = (dict(operations(each)) if name == "openapi" else each for each in (old, new))
    for key, was in before.items():
        if (now := after.get(key)) is None:
            yield f"{key} is gone"
        elif name == "openapi":
            yield from schema_breaks(key, was[0], now[0], (old, new), True)
            yield from schema_breaks(key, was[1], now[1], (old, new), False)
        elif name == "mcp":
            for side in ("inputSchema", "outputSchema"):
                pair = was[side], now[side]
                yield from schema_breaks(key, *pair, pair, side == "inputSchema")
            if was["_meta"] != now["_meta"]:
                yield f"{key} has another level"
        else:
            for flag, wanted in was.items():
                if flag not in now or set(wanted["choices"]) - set(now[flag]["choices"]):
                    yield f"{key} lost {flag}"
            for flag, wanted in now.items():
                if wanted["required"] and not was.get(flag, {}).get("required"):
                    yield f"{key} now needs {flag}"


async def test_nothing_is_broken_and_all_that_is_new_is_in_the_snapshots(rig):
    for name, now in json.loads(json.dumps(await surface(rig.desk))).items():
        assert list(breaks(name, snapshot(name), now)) == []
        assert list(breaks(name, now, snapshot(name))) == [], "renew the snapshots"


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("openapi", lambda d: d["paths"].pop("/api/runs/{id}/trace")),
        ("openapi", lambda d: d["components"]["schemas"]["Run"]["properties"].pop("entwurf")),
        ("openapi", lambda d: d["components"]["schemas"]["Enquiry"]["required"].append("received")),
        (
            "mcp",
            lambda d: d["preis_berechnen"]["inputSchema"]["properties"]["zahlende"].update(
                maximum=9
            ),
        ),
        ("mcp", lambda d: d["buchung_lesen"]["outputSchema"]["required"].remove("ziel")),
        ("commands", lambda d: d["nordlicht quote"].pop("--json")),
        ("commands", lambda d: d["nordlicht up"]["--port"].update(required=True)),
        ("python", lambda d: d.pop("orchestrator.harness.Harness.run")),
    ],
)
def test_a_breaking_change_is_noticed(name, change):
    changed = copy.deepcopy(snapshot(name))
    change(changed)

    assert list(breaks(name, snapshot(name), changed))
