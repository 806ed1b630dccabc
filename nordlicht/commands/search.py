"""`nordlicht search` and `nordlicht ask`."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nordlicht.commands.named_files import read_question
from nordlicht.commands.options import JsonOption, ModelOption
from nordlicht.terminal import dump, progress, say, tell
from servers.common.errors import InputError
from servers.common.text import decode

if TYPE_CHECKING:
    from orchestrator.knowledge.index import Hit, Index

_Docs = Annotated[Path, typer.Option(help="A Markdown, text or PDF file, or a folder of them.")]
_Hits = Annotated[
    int, typer.Option("-k", help="Passages to find: 1 to 50, or to 4 with --baseline.")
]
_Baseline = Annotated[
    bool,
    typer.Option("--baseline", help="The classroom baseline: cut by characters, rank by cosine."),
]
_Size = Annotated[int, typer.Option(help="Characters in a passage at most: 100 to 1200.")]
_Overlap = Annotated[
    int | None,
    typer.Option(
        help="For --baseline: characters that chunks share, below half the size.", show_default="50"
    ),
]


def search(
    question: Annotated[str, typer.Argument(help="The question, or - to read one a line.")],
    docs: _Docs,
    k: _Hits = 3,
    size: _Size = 400,
    baseline: _Baseline = False,
    overlap: _Overlap = None,
    as_json: JsonOption = False,
) -> None:
    """Find the passages of your documents that best match a question."""
    from orchestrator.knowledge.index import checked_question

    questions = _piped_questions() if question == "-" else [checked_question(question)]
    index = _open(docs, baseline, size, overlap)
    for each in questions:
        hits = index.search(each, k) if each else []
        if as_json:
            dump({"hits": hits})
        elif not hits:
            say("Keine Treffer.\n")
        else:
            _show_hits(enumerate(hits, 1))
        sys.stdout.flush()


def ask(
    question: Annotated[str, typer.Argument(help="The question, or - for standard input.")],
    docs: _Docs,
    k: _Hits = 3,
    model: ModelOption = "local",
    size: _Size = 400,
    baseline: _Baseline = False,
    overlap: _Overlap = None,
    as_json: JsonOption = False,
) -> None:
    """Answer a question from your documents, with sources, or say that they hold no answer."""
    import asyncio

    from orchestrator.harness import Harness
    from orchestrator.knowledge.answer import REFUSAL, RULES, answer

    question = read_question(question)
    index = _open(docs, baseline, size, overlap)
    hits = index.search(question, k)
    reply, label = REFUSAL, None
    if index.may_answer(hits):
        from nordlicht.wiring import open_model

        with open_model(model, RULES) as loaded:
            reply, label = asyncio.run(answer(question, hits, Harness(loaded))), loaded.label
    if as_json:
        sources = [{"abschnitt": number, **asdict(hit)} for number, hit in reply.sources.items()]
        dump(
            {
                "answer": reply.text,
                "found": reply.found,
                "sources": sources,
                "model": label,
                "failure": reply.failure,
            }
        )
        return
    say(" ".join(filter(None, [reply.text, reply.failure])) + "\n")
    if hits and not reply.found:
        say("Das heißt nicht, dass es nirgends steht. Am nächsten kommen:\n")
    _show_hits(reply.sources.items() or enumerate(hits, 1))
    if label:
        say(f"Modell: {label}", "dim")


def _open(docs: Path, baseline: bool, size: int, overlap: int | None) -> "Index":
    from orchestrator.knowledge.chunking import Characters, Chunking, Sentences
    from orchestrator.knowledge.index import open_index

    chunking: Chunking
    if baseline:
        chunking = Characters(size, min(50, (size - 1) // 2) if overlap is None else overlap)
    elif overlap is None:
        chunking = Sentences(size)
    else:
        raise InputError("--overlap gilt nur zusammen mit --baseline.")
    with progress() as show:
        index = open_index(docs, chunking=chunking, progress=show)
    for note in index.notes:
        tell(note, "yellow")
    return index


def _piped_questions() -> Iterator[str | None]:
    """Give each line as it arrives. A bad one is None, so that answers still pair up with lines."""
    from orchestrator.knowledge.index import checked_question

    for number, line in enumerate(sys.stdin.buffer, 1):
        try:
            yield checked_question(decode(line))
        except InputError as error:
            tell(f"Zeile {number}: {error}", "yellow")
            yield None


def _show_hits(hits: "Iterable[tuple[int, Hit]]") -> None:
    for number, hit in hits:
        score = f"{hit.score:.2f}".replace(".", ",")
        say(f"[Abschnitt {number}] {hit.source} (Wert {score})", "bold")
        say(f"{hit.text}\n")
