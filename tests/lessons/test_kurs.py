from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.kurs import REFERENCE
from nordlicht.lab.lessons.kurs.agent import ask
from nordlicht.lab.lessons.kurs.choices import NOT_FOUND
from nordlicht.lab.lessons.kurs.figures import german, ungrounded
from nordlicht.lab.lessons.kurs.question import read
from nordlicht.lab.lessons.kurs.rules import RULES
from orchestrator.harness import Reply
from orchestrator.models import RulesModel
from tests.rig import Scripted, call

BY_RULES = RulesModel(RULES)


@pytest.mark.parametrize("case", REFERENCE, ids=lambda case: case.question[:40])
async def test_rules_solve_the_reference_cases(case, index):
    outcome = await ask(case.question, BY_RULES, index)

    assert case.solved(outcome), outcome.text
    assert not case.solved(replace(outcome, text=f"{outcome.text} Frist ist der 15.03.2027."))


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Was ist 17 + 25?", "17 + 25 = 42."),
        ("Welche Note gibt es für 120 Punkte?", "Für die Punktzahl 120 gibt es keine Note."),
        ("Wie viele Punkte brauche ich für eine 1,3?", "Ab 70 Punkten gibt es die Note 1,3."),
        ("Besteht eine Gruppe aus zwei Personen?", "Jede Gruppe besteht aus zwei Mitgliedern."),
        ("Hallo! Wo melde ich mich an? Danke.", "Sie melden sich über das Kursportal an."),
        (
            "Welche Noten geben 90 und 55 Punkte?",
            "Die Punktzahl 90 ergibt die Note 1,0. Die Punktzahl 55 ergibt die Note 2,3.",
        ),
        (
            "Ich habe 44 von 50 und 21 von 50 Punkten. Welche Note? Wann ist das Notebook fällig?",
            "44 + 21 = 65. Die Punktzahl 65 ergibt die Note 1,7. "
            "Das finale Notebook ist bis zum 19.03.2027 um 23:59 Uhr abzugeben.",
        ),
        (
            "Welche Note sind 50 Punkte, und gibt es Parkplätze?",
            f"Die Punktzahl 50 ergibt die Note 2,7. {NOT_FOUND}",
        ),
        (
            "Meine zwei Noten: Teil 1 gab 30 Punkte, Teil 2 gab 25. Ich brauche die Anmeldefrist.",
            "30 + 25 = 55. Die Punktzahl 55 ergibt die Note 2,3. "
            "Die Anmeldung zur Prüfung läuft vom 01.02.2027 bis zum 12.02.2027.",
        ),
        ("???", NOT_FOUND),
    ],
)
async def test_rules_answer_other_questions(question, answer, index):
    assert (await ask(question, BY_RULES, index)).text == answer


@settings(derandomize=True, max_examples=50)
@given(st.decimals(0, 50, places=2), st.decimals(0, 50, places=2))
def test_any_two_scores_become_the_operands(a, b):
    question = read(f"Am 3. Mai um 9:30 gab es {german(a)} und {b} Punkte. Note? Wo ist das Labor?")

    assert (question.operands, question.topics) == ([float(a), float(b)], ["Wo ist das Labor"])


async def test_a_figure_that_no_tool_gave_goes_back_as_an_error(index):
    model = Scripted(
        True,
        kurs=[
            Reply(calls=[call("addiere", a=30, b=22)]),
            Reply("52 Punkte sind eine 2,7."),
            Reply(calls=[call("note", punkte=52)]),
            Reply("52 Punkte sind eine 2.7."),
        ],
    )

    outcome = await ask("Welche Note sind 30 und 22 Punkte?", model, index)

    assert outcome.text == "52 Punkte sind eine 2.7."
    assert "„2,7“" in model.requests[2].messages[-1]["content"]


async def test_a_sum_worked_out_by_the_model_is_not_grounded_by_passing_it_to_a_tool(index):
    guess = Reply("Mit 52 Punkten ist es eine 2,7.")
    model = Scripted(True, kurs=[Reply(calls=[call("note", punkte=52)]), guess, guess])

    outcome = await ask("Welche Note sind 30 und 22 Punkte?", model, index)

    assert (outcome.ending, outcome.text) == ("aborted", "")


async def test_a_capable_model_searches_and_answers_in_its_own_words(index):
    answer = "Spätestens am 14. März 2027 um 23:59 Uhr."
    model = Scripted(True, kurs=[Reply(calls=[call("suche", text="Folien")]), Reply(answer)])

    assert (await ask("Bis wann brauchst du die Slides?", model, index)).text == answer


async def test_a_small_model_can_neither_invent_a_figure_nor_repeat_a_call(index):
    add = Reply(calls=[call("addiere", a=30, b=22)])
    note = Reply(calls=[call("note", punkte=52)])
    model = Scripted(kurs=[note, add, add, note, Reply("Eine 1,0."), Reply("Eine 2,7.")])

    outcome = await ask("Welche Note sind 30 und 22 Punkte?", model, index)

    assert [each.sent is not None for each in outcome.state.calls] == [False, True, False, True]
    assert outcome.text == "Eine 2,7."


async def test_a_small_model_cannot_grade_a_summand(index):
    def last_tool_first(request):
        return RULES["kurs"](replace(request, tools=request.tools[::-1]))

    model = RulesModel({"kurs": last_tool_first})

    outcome = await ask("Welche Note geben 45 und 48 Punkte zusammen?", model, index)

    assert outcome.text == "45 + 48 = 93. Die Punktzahl 93 ergibt die Note 1,0."


@pytest.mark.parametrize(
    ("answer", "figure"),
    [
        ("Mit 79.5 Punkten, 10 Minuten, 1.500 Wörter", None),
        ("Am 14.3.2027, am 14.03. oder am 14. März, jedenfalls 2027", None),
        ("1. Bis 23:59\n2. Ab 9:00 Uhr", None),
        ("Am 15.03.2027", "15.03.2027"),
        ("Am 14. April 2027", "14.04.2027"),
        ("Am 14.03.2028", "14.03.2028"),
        ("Es sind 14 Tage", "14"),
        ("Es sind 79 Punkte", "79"),
        ("Es sind achtundsiebzig Punkte", "78"),
        ("Es sind -9 Punkte", "-9"),
        ("Bis 23:58", "23:58"),
    ],
)
def test_a_figure_counts_in_any_spelling_but_only_whole(answer, figure):
    sources = ["79,5 Punkte", "zehn Minuten ab 9 Uhr, 1500 Wörter", "bis 14.03.2027 um 23:59"]

    assert ungrounded(answer, sources) == figure
