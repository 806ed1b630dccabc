import asyncio

import pytest

from nordlicht.lab.classroom.turns import Place, Turns

HOTEL, NONE = frozenset({"hotel"}), frozenset()


class Class:
    """People who take their turn, and keep it until they are told to leave."""

    def __init__(self, width=100):
        self.turns, self.tasks = Turns(width), {}

    async def come(self, **dead):
        async def stay(place):
            async with self.turns.take(place):
                await asyncio.Event().wait()

        for who, each in dead.items():
            self.tasks[who] = asyncio.create_task(stay(Place(who, "", each)))
            await asyncio.sleep(0)

    async def leave(self, *names):
        for name in names:
            self.tasks[name].cancel()
            await asyncio.wait([self.tasks.pop(name)])

    @property
    def queue(self):
        """Capitals for those who are at work."""
        return [
            "".join(each.who.upper() if each.begun.is_set() else each.who for each in turn)
            for turn in self.turns.queue
        ]


@pytest.fixture
async def people():
    yield (people := Class())
    await people.leave(*list(people.tasks))


async def test_those_who_need_the_same_dead_share_a_turn_and_the_others_wait(people):
    await people.come(a=NONE, b=NONE, c=HOTEL, d=NONE, e=HOTEL, f=NONE)
    assert people.queue == ["AB", "ce", "df"]

    await people.leave("a")
    assert people.queue == ["B", "ce", "df"]
    await people.leave("b")
    await people.come(g=HOTEL)
    assert people.queue == ["CE", "df", "g"]


async def test_one_who_gives_up_waiting_holds_up_nobody(people):
    await people.come(a=NONE, b=HOTEL, c=NONE)
    await people.leave("b")

    assert people.queue == ["AC"]


async def test_a_teachers_switch_goes_next_and_alone(people):
    await people.come(a=NONE, b=HOTEL, t=None, u=None)
    assert people.queue == ["A", "tu", "b"]

    await people.leave("a")
    assert people.queue == ["T", "u", "b"]


async def test_a_model_that_serves_one_run_gets_one_at_a_time():
    people = Class(width=1)
    await people.come(a=NONE, b=NONE, c=NONE)
    await people.leave("a")

    assert people.queue == ["B", "c"]
    await people.leave("b", "c")
