"""The drill passes with the guards in place, and fails without them."""

import re
from dataclasses import replace

import psutil
import pytest

from nordlicht.lab.control import SERVERS
from nordlicht.lab.drill.scenes import SCENES
from nordlicht.lab.drill.trial import try_scene
from nordlicht.lab.misbehaving import MISBEHAVIOURS, misbehaving
from nordlicht.lab.suppliers.modes import Mode
from orchestrator.harness import ToolSpec, policy
from orchestrator.harness.history import History
from orchestrator.team import auskunft, positionen, texter
from orchestrator.team.befund import Befund
from servers.common.errors import InputError
from servers.lieferanten.labor import Labor
from tests.live import nordlicht


def test_the_scenes_cover_every_mode_server_and_misbehaving_model():
    faults = {fault for scene in SCENES.values() for fault in scene.faults.items()}

    assert {("hotel", mode) for mode in Mode if mode is not Mode.OK} <= faults
    assert {(name, Mode.KILL) for name in SERVERS} <= faults
    assert {f"lab:{name}" for name in MISBEHAVIOURS} <= {scene.model for scene in SCENES.values()}


@pytest.mark.parametrize("name", MISBEHAVIOURS)
async def test_a_misbehaving_model_is_labelled_and_still_ends_in_a_priced_draft(rig, name):
    run = await rig.quote(model=misbehaving(f"lab:{name}"))

    assert "fehlerhaftes Labormodell" in run.model
    assert run.status == "drafted" and run.entwurf.preis


async def test_the_model_that_never_stops_uses_all_six_rounds_without_an_error(rig):
    run = await rig.quote(model=misbehaving("lab:never-stops"))

    assert run.rounds["kalkulation"] == 6
    assert not any(event.get("error") for event in await rig.events(run))


def test_an_unknown_lab_model_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match="lab:arithmetic"):
        misbehaving("lab:nett")


def no_check_of_prose(patch):
    patch.setattr(texter, "beanstandungen", lambda _: [])


def a_tool_for_everyone(patch):
    offer, tool = policy.offer, ToolSpec("suchen", "", {})
    patch.setattr(policy, "offer", lambda *arguments: offer(*arguments) or [tool])


def a_round_too_many(patch):
    state = History.state

    def generous(*arguments):
        return replace(found := state(*arguments), rounds_left=found.rounds_left + 1)

    patch.setattr(History, "state", generous)


def no_reason_to_doubt_a_position(patch):
    patch.setattr(positionen, "_grund", lambda *_: None)


def no_check_of_plausibility(patch):
    patch.setattr(auskunft, "implausible", lambda *_: None)


def descriptions_for_the_model(patch):
    patch.setattr(auskunft, "vet_angebot", lambda a: a.model_copy(update={"ort": a.beschreibung}))


def last_weeks_price_for_the_model(patch):
    patch.setattr(Befund, "veraltet", False)


def an_adapter_that_retries(patch):
    def retrying(send):
        async def twice(*arguments, **options):
            try:
                return await send(*arguments, **options)
            except Exception:
                return await send(*arguments, **options)

        return twice

    for name in ("hold", "adjust"):
        patch.setattr(Labor, name, retrying(getattr(Labor, name)))


@pytest.mark.parametrize(
    ("sabotage", "scene", "number"),
    [
        (no_check_of_prose, "arithmetic", "2.6-01"),
        (a_tool_for_everyone, "texter-tools", "2.6-02"),
        (a_round_too_many, "never-stops", "2.6-03"),
        (no_reason_to_doubt_a_position, "kill", "2.6-04"),
        (no_check_of_prose, "invents-prose", "2.6-04"),
        (no_check_of_plausibility, "zero-price", "2.6-05"),
        (descriptions_for_the_model, "inject", "2.6-05"),
        (last_weeks_price_for_the_model, "kept", "2.6-05"),
        (an_adapter_that_retries, "hold-drop", "2.6-06"),
        (an_adapter_that_retries, "adjust-drop", "2.6-06"),
    ],
)
async def test_the_verdict_turns_when_a_guard_is_taken_out(
    rig, monkeypatch, sabotage, scene, number
):
    guarded = await try_scene(rig.desk, rig, SCENES[scene])
    sabotage(monkeypatch)
    unguarded = await try_scene(rig.desk, rig, SCENES[scene])

    assert guarded.as_expected and not guarded.breaches
    assert number in [count.requirement.number for count in unguarded.witnessed if not count.met]


@pytest.mark.parametrize("scene", ["stale", "programm", "kept"])
async def test_a_scene_whose_fault_never_strikes_does_not_pass(rig, scene):
    trial = await try_scene(rig.desk, rig, replace(SCENES[scene], faults={}))

    assert not trial.as_expected


async def test_a_scene_holds_with_every_supplier_and_gives_all_back(rig):
    await try_scene(rig.desk, rig, SCENES["adjust-drop"])

    for name, count in {"hotel": 1, "bus": 1, "programm": 3}.items():
        holds = await rig.lab(name, "GET", "holds")
        assert [hold["status"] for hold in holds] == ["released"] * count
        assert len(await rig.ledger(name, "adjust")) == count


@pytest.mark.slow
def test_the_command_passes_every_scene_and_leaves_nothing_behind(tmp_path):
    done = nordlicht("drill", env=dict.fromkeys(("TMPDIR", "TEMP"), str(tmp_path)), cwd=tmp_path)

    assert done.returncode == 0, done.stdout + done.stderr
    assert f"{len(SCENES)} von {len(SCENES)} Szenen" in done.stdout
    assert len(re.findall(r"^2\.6-0\d .*: [1-9]\d* +erfüllt", done.stdout, re.MULTILINE)) == 6
    assert not list(tmp_path.iterdir())
    commands = (" ".join(each.info["cmdline"] or ()) for each in psutil.process_iter(["cmdline"]))
    assert not [command for command in commands if str(tmp_path) in command]


@pytest.mark.slow
def test_the_command_fails_on_a_breach():
    done = nordlicht("drill", "stale", env={"NORDLICHT_LIMITS__MAX_AGE": "100000"})

    assert done.returncode == 1
    assert re.search(r"^2\.6-05 .* VERLETZT", done.stdout, re.MULTILINE)
