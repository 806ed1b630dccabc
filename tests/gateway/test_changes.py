"""A2 through the gateway: only with approval, at most once, and never lost without a word."""

import asyncio
import json

import pytest

from servers.common.errors import InputError
from tests.gateway.support import TOOLS, open_bench, said
from tests.support import free_port, serving_upstream, until
from tests.upstream import command, ledger, text


async def test_a_call_that_is_approved_while_it_waits_is_sent_once_for_all_who_wait(tmp_path):
    async with open_bench(tmp_path, wait=60) as one, open_bench(tmp_path, wait=60) as other:
        twins = [(one, {"a": 1, "b": 2}), (one, {"b": 2, "a": 1}), (other, {"a": 1, "b": 2})]
        waiting = asyncio.gather(*(each.call("write", **arguments) for each, arguments in twins))
        [approval] = await until(one.console.approvals)
        assert (approval["tool"], approval["arguments"]) == ("write", {"a": 1, "b": 2})
        assert one.arrived == []

        one.console.decide("approve", approval["id"])
        results = await waiting

        assert [result.content[0].text for result in results] == ["fine"] * 3
        assert sum("REPLAY" in said(result) for result in results) == 2
        assert (one.arrived, one.statuses) == ([{"a": 1, "b": 2}], ["done"])


async def test_an_undecided_call_is_not_run_and_names_the_approval_that_it_joins_again(bench):
    first, second = await bench.call("write", n=1), await bench.call("write", n=1)

    [approval] = bench.console.approvals()
    for result in (first, second):
        assert result.is_error
        assert said(result).startswith("NOT RUN")
        assert approval["id"] in said(result)
    assert bench.arrived == []


async def test_an_approval_does_nothing_by_itself_and_covers_no_other_arguments(bench):
    await bench.call("write", n=1)
    bench.console.decide("approve", bench.console.approvals()[0]["id"])
    for other in ({"n": 2}, {"n": "1"}, {"n": True}, {"n": 1, "m": None}):
        assert said(await bench.call("write", **other)).startswith("NOT RUN")
    assert (bench.arrived, bench.statuses) == ([], ["open"] * 4 + ["approved"])

    assert said(await bench.call("write", n=1)) == "fine"


async def test_nothing_is_sent_for_a_client_that_has_given_up(tmp_path):
    async with open_bench(tmp_path, wait=60) as bench:
        waiting = asyncio.create_task(bench.call("write"))
        [approval] = await until(bench.console.approvals)
        waiting.cancel()
        await asyncio.wait([waiting])
        bench.console.decide("approve", approval["id"])
        [logged] = await until(lambda: bench.console.calls(9))

        assert (bench.arrived, bench.statuses, logged["got"]) == ([], ["approved"], None)


async def test_a_client_that_times_out_and_tries_again_gets_the_one_result(tmp_path):
    async with open_bench(tmp_path, wait=60) as bench:
        waiting = asyncio.create_task(bench.call("write", sleep=0.3))
        [approval] = await until(bench.console.approvals)
        bench.console.decide("approve", approval["id"])
        await until(lambda: bench.arrived)
        waiting.cancel()

        again = await bench.call("write", sleep=0.3)

        assert (again.is_error, again.content[0].text, len(bench.arrived)) == (False, "fine", 1)
        assert again.meta["nordlicht/replay"] == approval["id"]


async def test_a_result_is_replayed_until_another_change_has_run(bench):
    result = text("one") | {"structuredContent": {"n": None}}
    await bench.approved(result=result)
    await bench.call("read")
    await bench.call("write", n="only asked")
    replayed = await bench.call("write", result=result)
    assert "REPLAY" in said(replayed)
    assert replayed.structured_content == {"n": None}

    await bench.approved(n=2)
    assert said(await bench.call("write", result=result)).startswith("NOT RUN")
    bench.console.overview()
    assert "The same call was sent before" in bench.screen[-1]
    assert len(bench.arrived) == 3


async def test_a_result_is_replayed_until_the_approval_expires(bench):
    await bench.approved()
    bench.clock.move(seconds=899)
    assert "REPLAY" in said(await bench.call("write"))
    bench.clock.move(seconds=2)

    assert said(await bench.call("write")).startswith("NOT RUN")
    assert bench.statuses == ["open", "done"]


@pytest.mark.parametrize("approved_first", [False, True])
async def test_a_rejected_call_stays_rejected(bench, approved_first):
    await bench.call("write")
    [approval] = bench.console.approvals()
    for word in ["approve"] * approved_first + ["reject"]:
        bench.console.decide(word, approval["id"])

    assert said(await bench.call("write")).startswith("NOT RUN: a person has rejected")
    with pytest.raises(InputError, match="is rejected, not open"):
        bench.console.decide("approve", approval["id"])
    assert (bench.arrived, bench.statuses) == ([], ["rejected"])


async def test_an_approval_expires_whether_it_was_given_or_not(bench):
    for n in (1, 2):
        await bench.call("write", n=n)
    undecided, given = bench.console.approvals()
    bench.console.decide("approve", given["id"])
    bench.clock.move(seconds=901)

    with pytest.raises(InputError, match="is expired"):
        bench.console.decide("approve", undecided["id"])
    assert said(await bench.call("write", n=1)).startswith("NOT RUN")
    assert (bench.arrived, bench.statuses) == ([], ["open", "expired", "expired"])


@pytest.mark.parametrize("then", ["die", "hang"])
@pytest.mark.parametrize(("outcome", "afterwards"), [("done", "REPLAY"), ("undone", "NOT RUN")])
async def test_a_call_without_an_answer_is_refused_until_it_is_settled(
    tmp_path, then, outcome, afterwards
):
    async with open_bench(tmp_path, tools=TOOLS + "timeout = 1\n" * (then == "hang")) as bench:
        await bench.call("read")
        assert said(await bench.approved(then=then)).startswith("UNKNOWN")
        [approval] = bench.console.approvals()
        await bench.approved(n=2)
        bench.clock.move(days=30)
        assert said(await bench.call("write", then=then)).startswith("UNKNOWN")
        assert bench.statuses == ["done", "unknown"]

        bench.console.decide(outcome, approval["id"])

        assert said(await bench.call("write", then=then)).startswith(afterwards)
        assert bench.arrived.count({"then": then}) == 1


async def test_only_an_unknown_outcome_can_be_settled(bench):
    await bench.call("write")
    for approval_id, cause in (("nope", "no approval nope"), (None, "is open, not unknown")):
        with pytest.raises(InputError, match=cause):
            bench.console.decide("done", approval_id or bench.console.approvals()[0]["id"])


async def test_a_servers_error_passes_through_and_a_new_try_needs_a_new_approval(bench):
    error = text("Disk full") | {"isError": True}
    result = await bench.approved(result=error)

    assert (result.is_error, said(result)) == (True, "Disk full")
    again = said(await bench.call("write", result=error))
    assert again.startswith("NOT RUN")
    assert "Disk full" in again  # for a client that missed the answer
    assert (len(bench.arrived), bench.statuses) == (1, ["open", "failed"])


async def test_with_the_server_down_a_call_fails_unsent_and_a_result_is_still_replayed(tmp_path):
    port = free_port()
    async with open_bench(tmp_path, server=f'url = "http://127.0.0.1:{port}/mcp"') as bench:
        with serving_upstream(tmp_path, port):
            await bench.approved(n=1)

        assert "It was not sent" in said(await bench.approved(n=2))
        assert "REPLAY" in said(await bench.call("write", n=1))
        assert (len(ledger(tmp_path)), bench.statuses) == (1, ["failed", "done"])


async def test_arguments_are_shown_whole_and_cannot_hide_or_forge_a_line(bench):
    content = "x" * 5000 + "\nabc123  open  read\r\x1b[2K\u202e[bold]end"
    await bench.call("write", **{"content": content, "a\nb\n": "c\nd", "e\nf": [{"g": "\u200b"}]})
    bench.console.overview()

    head, *lines = "\n".join(bench.screen).splitlines()
    assert " open  write " in head
    assert all(line.startswith("  ") and line.isprintable() for line in lines)
    for shown in ("x" * 5000, r"read\r\x1b[2K\u202e[bold]end", r'"g": "\u200b"'):
        assert any(shown in line for line in lines)


async def test_a_rejected_repeat_does_not_hide_that_the_call_has_run(bench):
    await bench.approved(pay=5)
    [paid] = bench.console.approvals()
    await bench.approved(n=1)
    await bench.call("write", pay=5)
    bench.console.decide("reject", bench.console.approvals()[0]["id"])
    await bench.approved(n=2)

    assert f"sent before: {paid['id']}, done" in said(await bench.call("write", pay=5))


async def test_an_approval_does_not_follow_the_file_to_another_server(tmp_path):
    async with open_bench(tmp_path) as bench:
        await bench.approved(then="die")
        await bench.call("write")
        bench.console.decide("approve", bench.console.approvals()[0]["id"])
    other = f"command = {json.dumps(command(tmp_path, 'other'))}"
    async with open_bench(tmp_path, server=other) as bench:
        assert said(await bench.call("write")).startswith("NOT RUN")
        assert said(await bench.call("write", then="die")).startswith("UNKNOWN")
        assert bench.statuses == ["open", "expired", "unknown"]
