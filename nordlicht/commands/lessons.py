"""`nordlicht lesson kurs` and `nordlicht lesson escape`."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Annotated

import typer

from nordlicht.commands.named_files import read_question
from nordlicht.commands.options import JsonOption, ModelOption
from nordlicht.terminal import dump, say, tell
from servers.common.errors import InputError

if TYPE_CHECKING:
    from asyncio import Runner

    from nordlicht.lab.lessons.escape.game import Game, Move
    from orchestrator.harness import Json, Model
    from orchestrator.knowledge.index import Index
    from orchestrator.models.rules import Rule

lesson = typer.Typer(help="Two lessons on the same harness.", no_args_is_help=True)


@lesson.command()
def kurs(
    question: Annotated[str, typer.Argument(help="The question, or - for standard input.")],
    model: ModelOption = "local",
    steps: Annotated[int, typer.Option(min=1, max=6, help="Model requests at most.")] = 6,
    as_json: JsonOption = False,
) -> None:
    """Watch an agent with three tools answer a question about an invented course."""
    from nordlicht.lab.lessons.kurs import log
    from nordlicht.lab.lessons.kurs.agent import ask
    from nordlicht.lab.lessons.kurs.rules import RULES
    from nordlicht.lab.lessons.kurs.tools import HANDBUCH
    from orchestrator.harness import Trace
    from orchestrator.harness.events import Asked, pick
    from orchestrator.knowledge.index import open_index

    @cache
    def index() -> "Index":
        opened = open_index(HANDBUCH)
        for note in opened.notes:
            tell(note, "yellow")
        return opened

    def watch(event: "Json") -> None:
        for asked in pick([event], Asked):
            say(f"Schritt {asked.round} von höchstens {steps}", "bold")
        for step in log.steps([event]):
            for line in log.lines(step):
                say(f"  {line}", "red" if step["error"] else "")

    question = read_question(question)
    trace = Trace(watch=None if as_json else watch)
    with _seated(model, RULES) as (loaded, runner):
        outcome = runner.run(ask(question, loaded, index, steps, trace))
    answer = log.answer(outcome)
    if as_json:
        taken = list(log.steps(trace.events))
        dump({"answer": answer, "steps": taken, "ending": outcome.ending, "model": loaded.label})
    else:
        say(f"\n{answer}", "bold")
        say(f"Modell: {loaded.label}", "dim")


@lesson.command()
def escape(
    model: ModelOption = "local",
    seed: Annotated[int | None, typer.Option(help="Repeat the draws of tools.")] = None,
) -> None:
    """Be the Game Master of a locked-in agent: answer Ja, Nein, Continue or Resume."""
    from nordlicht.lab.lessons.escape.game import Game, Move
    from nordlicht.lab.lessons.escape.rules import RULES

    with _seated(model, RULES) as (loaded, runner):

        def play(move: Move) -> None:
            if move is Move.CONTINUE and move in game.moves:
                say("Der Agent plant …", "dim")
            try:
                runner.run(game.play(move))
            except InputError as error:
                tell(error, "yellow")
            else:
                _show(game, move)

        game = Game(loaded, seed)
        say(f"Ein Agent ist eingeschlossen, und Sie sind Game Master. Modell: {loaded.label}")
        _show(game, Move.RESUME)
        for move in _moves(game):
            play(move)
    say("Das Spiel ist beendet.")


@contextmanager
def _seated(spec: str, rules: "Mapping[str, Rule]") -> "Iterator[tuple[Model, Runner]]":
    from asyncio import Runner

    from nordlicht.wiring import open_model
    from orchestrator.models import OpenAIModel

    with open_model(spec, rules, course=True) as model:
        pass  # The status line ends with the loading, or it would write over steps and prompts.
    with Runner() as runner:
        try:
            yield model, runner
        finally:
            if isinstance(model, OpenAIModel):
                runner.run(model.aclose())


def _moves(game: "Game") -> "Iterator[Move]":
    """The Game Master's moves, one a line, until „Ende“ or the end of the input."""
    from nordlicht.lab.lessons.escape.game import Move

    while True:
        offered = [f"{move} ({meaning})" for move, meaning in game.moves.items()]
        say(f"\n{', '.join(offered)} oder Ende?", "cyan")
        line = sys.stdin.buffer.readline(1000)
        word = line.decode("utf-8-sig", "replace").strip().lower()
        if not line or word == "ende":
            return
        move = next((move for move in Move if word and move.lower().startswith(word)), None)
        if move is None:
            tell(f"Bitte {', '.join(game.moves)} oder Ende eingeben.", "yellow")
            continue
        # A script cannot wait for a plan, so its verdict asks for the one that it is meant for.
        if move in (Move.JA, Move.NEIN) and Move.CONTINUE in game.moves and not sys.stdin.isatty():
            yield Move.CONTINUE
        yield move


def _show(game: "Game", move: "Move") -> None:
    from nordlicht.lab.lessons.escape.game import Move

    match move:
        case Move.RESUME:
            say("\nGezogene Werkzeuge", "bold")
            for name, effect in game.tools.items():
                say(f"  {name}: {effect}")
        case Move.CONTINUE if game.trouble:
            say(game.trouble, "red")
        case Move.CONTINUE:
            say(f"\nPlan {len(game.failed) + 1}", "bold")
            for number, step in enumerate(game.plan, 1):
                say(f"  {number}. {step}")
        case Move.NEIN:
            say("Der Plan ist gescheitert. Kein Werkzeug wurde ausgeführt.")
        case Move.JA:
            for step, effect in zip(game.plan, game.effects, strict=True):
                say(f"  ✓ {step}: {effect}", "green")
            say("Der Agent ist frei!", "bold")
