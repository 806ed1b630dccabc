"""The public surface as it is now. Run this module to renew the snapshots."""

import asyncio
import importlib
import inspect
import json
import tempfile
from pathlib import Path

import typer
from mcp import Client

from nordlicht.cli import app
from orchestrator.api.app import build_api
from tests.rig import open_rig

SNAPSHOTS = Path(__file__).parent / "snapshots"
PUBLIC = {
    "orchestrator.harness": None,
    "orchestrator.models": None,
    "servers.common.approval": ["Claim"],
    "servers.common.errors": ["ErrorClass", "InputError", "ToolError"],
    "servers.common.levels": ["Level"],
    "servers.common.tools": ["build_server", "changing", "reading"],
}


async def surface(desk):
    tools = {}
    for link in vars(desk.servers).values():
        async with Client(link._target) as client:
            for tool in (await client.list_tools()).tools:
                tools[tool.name] = tool.model_dump(mode="json", by_alias=True, exclude_none=True)
    return {
        "openapi": build_api(desk).openapi(),
        "mcp": tools,
        "commands": dict(commands("nordlicht", typer.main.get_command(app))),
        "python": dict(python()),
    }


def commands(path, command):
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(f"{path} {name}", child)
    found = {}
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        names = [f"argument {arguments.index(each)}"] if each in arguments else each.opts
        members = getattr(each.type_descriptor.annotation, "__members__", {})
        for name in [] if getattr(each, "hidden", False) else names:
            found[name] = {
                "required": each.required,
                "choices": [choice.value for choice in members.values()],
            }
    yield path, found


def python():
    for module_name, names in PUBLIC.items():
        module = importlib.import_module(module_name)
        for name in names or module.__all__:
            thing, path = getattr(module, name), f"{module_name}.{name}"
            yield path, parameters(thing)
            own = inspect.isclass(thing) and thing.__module__ != "builtins"
            for member, value in vars(thing).items() if own else ():
                if not member.startswith(("_", "model_")):
                    yield f"{path}.{member}", parameters(value)


def parameters(thing):
    if getattr(thing, "__name__", "") == "<lambda>" or hasattr(thing, "__members__"):
        return {}  # a field's default, or an enum: their signatures are not ours
    try:
        signature = inspect.signature(thing)
    except (TypeError, ValueError):
        return {}
    return {
        f"{each.name} at {at}" if each.kind is each.POSITIONAL_OR_KEYWORD else each.name: {
            "required": each.default is each.empty,
            "choices": [],
        }
        for at, each in enumerate(signature.parameters.values())
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        if not each.name.startswith("_")
    }


async def renew():
    with tempfile.TemporaryDirectory() as folder:
        async with open_rig(Path(folder)) as rig:
            for name, content in (await surface(rig.desk)).items():
                text = json.dumps(content, indent=1, ensure_ascii=False, sort_keys=True)
                (SNAPSHOTS / f"{name}.json").write_text(f"{text}\n", "utf-8")


if __name__ == "__main__":
    asyncio.run(renew())
