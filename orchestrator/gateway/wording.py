"""Approvals and calls as lines of plain text. Only a heading starts in the first column."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from orchestrator.gateway.approvals import Approval

_NEXT = {
    "open": "It waits for you until {until}.",
    "approved": "It is sent once, while its client waits or when it calls again before {until}.",
    "unknown": "It may have run. Look at the server, and settle it as done or undone.",
}


def visible(line: str) -> str:
    """Characters that would hide text or steer a terminal are spelt out, never dropped."""
    if line.isprintable():
        return line
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)


def approval(it: Approval, *, whole: bool) -> Iterator[str]:
    head = f"{it.id}  {it.status}  {it.tool}  {_time(it.opened_at)}"
    notes = f"{it.note} {_NEXT.get(it.status, '').format(until=_time(it.until))}".strip()
    if not whole:
        yield f"{head}  {notes}".rstrip()
        return
    yield head
    for name, value in it.arguments.items():
        yield from _field(name, value)
    if notes:
        yield f"  → {notes}"


def change(title: str, diff: Sequence[str]) -> list[str]:
    return [title, *(f"  {line.rstrip()}" for line in diff)]


def call(row: dict[str, Any]) -> Iterator[str]:
    under = f", approval {row['approval']}" if row["approval"] else ""
    effort = f"{row['level'] or 'not listed'}{under}, {row['attempts']}× sent, {row['ms']} ms"
    yield f"{row['at'].astimezone():%Y-%m-%d %H:%M:%S}  {row['tool']}  {row['class']}  ({effort})"
    same = row["got"] is not None and row["got"] == row["raw"]
    yield f"  arguments:  {_json(row['arguments'])}"
    yield f"  raw result: {_json(row['raw']) if row['raw'] else 'none'}"
    got = "the same" if same else _json(row["got"]) if row["got"] else "nothing; it had gone"
    yield f"  client got: {got}"


def _field(name: str, value: object) -> Iterator[str]:
    if isinstance(value, str) and "\n" in value:
        yield f"  {name}:"
        yield from (f"    │ {line}" for line in value.split("\n"))
    else:
        yield from (f"  {line}" for line in f"{visible(name)}: {_json(value, 2)}".split("\n"))


def _json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)


def _time(moment: datetime) -> str:
    return f"{moment.astimezone():%H:%M:%S}"
