"""How long twenty learners on one lab wait, from the click on „Übung starten“ to the verdict.

python -m benchmarks.classroom [--learners 20]

Real processes, with `rules` in the model's seat. A learner asks as the browser does: the form,
then the queue's page and its updates, then the result. The teacher's overview is open throughout.
"""

import argparse
import asyncio
import random
import re
import statistics
import tempfile
import time
from contextlib import AsyncExitStack
from itertools import chain
from pathlib import Path

import httpx

from nordlicht.lab.exercises.catalogue import EXERCISES
from tests.live import open_lab


async def watch(client, page):
    """Keep a live page up to date, until it leads on to one that is not."""
    while live := re.search(r'data-live="([^"]+)" data-seen="([^"]+)"', page.text):
        news = (await client.get(live[1])).text
        if live[2] not in news:
            page = (await client.get(page.url)).raise_for_status()
        if "data-live" in page.text:
            await asyncio.sleep(int(re.search(r"retry: (\d+)", news)[1]) / 1000)
    return page


async def solve(client, name):
    """The seconds waited, and whether the right prediction was called right."""
    question = await client.get(f"/lab/exercises/{name}")
    fields = dict(re.findall(r'name="(csrf|key)" value="(\w+)"', question.text))
    start = time.perf_counter()
    page = await client.post(question.url, data=fields | {"prediction": EXERCISES[name].answer})
    result = (await watch(client, page.raise_for_status())).text
    return (
        time.perf_counter() - start,
        "Richtig vorhergesagt" in result and "verletzt" not in result,
    )


async def at_own_pace(client, seed):
    order = random.Random(seed).sample(list(EXERCISES), len(EXERCISES))
    return [await solve(client, name) for name in order]


async def at_rest(client):
    while "Gerade läuft keine Übung" not in (await client.get("/lab")).text:
        await asyncio.sleep(0.2)


def report(label, results, alone):
    seconds = [each for each, _ in results]
    median, right = statistics.median(seconds), sum(right for _, right in results)
    figures = f"{median:.1f} s | {median / alone:.0f} | {max(seconds):.1f} s"
    print(f"| {label} | {figures} | {right} of {len(results)} |", flush=True)


async def measure(lab, links):
    async with AsyncExitStack() as stack:

        async def browser(link):
            options = {"follow_redirects": True, "timeout": 120, "trust_env": False}
            # Unlike a browser, httpx gives up on a connection that the server is just closing.
            limits = httpx.Limits(keepalive_expiry=2)
            client = httpx.AsyncClient(base_url=lab.file["api"], limits=limits, **options)
            await stack.enter_async_context(client)
            (await client.get(link)).raise_for_status()
            return client

        async def in_step(clients, name):
            results = await asyncio.gather(*(solve(client, name) for client in clients))
            await at_rest(clients[0])  # a class talks about the result before it goes on
            return results

        learners = [await browser(link) for link in links]
        teacher = await browser(lab.run("link").stdout.strip())
        watching = asyncio.create_task(watch(teacher, await teacher.get("/lab/class")))
        stack.callback(watching.cancel)
        await in_step(learners[:1], "hold-drop")  # the first run loads what all later ones use

        alone = [each for name in EXERCISES for each in await in_step(learners[:1], name)]
        together = [each for name in EXERCISES for each in await in_step(learners, name)]
        free = await asyncio.gather(*map(at_own_pace, learners, range(len(learners))))
        await at_rest(teacher)

    base = statistics.median(seconds for seconds, _ in alone)
    print("| Who starts | Median | × alone | Longest | Right verdicts |\n|---|--:|--:|--:|--:|")
    rows = {
        "One learner alone": alone,
        f"{len(links)} start the same exercise at once": together,
        f"{len(links)} each in an order of their own, without a pause": [*chain(*free)],
    }
    for label, results in rows.items():
        report(label, results, base)
    return all(right for results in rows.values() for _, right in results)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=20)
    size = parser.parse_args().learners
    with tempfile.TemporaryDirectory() as folder, open_lab(Path(folder)) as lab:
        links = re.findall(r"http\S+", lab.run("class", size).stdout)
        right = asyncio.run(measure(lab, links))
        holds = lab.api.get(f"{lab.file['suppliers']['hotel']}/lab/holds").json()
        left = sum(hold["status"] != "released" for hold in holds)
        print(f"\nHolds at the hotel: {len(holds)}, left behind: {left}")
    raise SystemExit(not right or left > 0)


if __name__ == "__main__":
    main()
