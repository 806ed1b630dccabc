"""One contestant in a process of its own. Each keeps its connections and its agent between runs."""

import asyncio
import json
import sys
import tempfile
import time
from contextlib import closing
from datetime import datetime
from functools import partial

import psutil

PROMPT, TASK = "Stelle eine Gruppenreise zusammen.", "Rügen, 34 Personen, mit Bus."


async def bare(base):
    import httpx
    from mcp import Client

    url = f"{base}/v1/chat/completions"
    async with (
        httpx.AsyncClient() as http,
        Client(f"{base}/mcp", validate_tool_results=False) as mcp,
    ):
        tools = [
            {"type": "function", "function": {"name": t.name, "parameters": t.input_schema}}
            for t in (await mcp.list_tools()).tools
        ]

        async def run():
            messages = [{"role": "system", "content": PROMPT}, {"role": "user", "content": TASK}]
            while True:
                answer = await http.post(
                    url, json={"model": "m", "messages": messages, "tools": tools}
                )
                messages.append(message := answer.json()["choices"][0]["message"])
                if not message.get("tool_calls"):
                    return message["content"]
                for call in message["tool_calls"]:
                    name, arguments = call["function"]["name"], call["function"]["arguments"]
                    text = (await mcp.call_tool(name, json.loads(arguments))).content[0].text
                    messages.append({"role": "tool", "tool_call_id": call["id"], "content": text})

        yield run


async def nordlicht(base, trace=None):
    """Policy, strict arguments, retries, freshness, plausibility, projection and trace: all on."""
    from orchestrator.harness import Agent, Fact, Harness, McpServer, Tool, closed, invalid, one_of
    from orchestrator.models import OpenAIModel

    def offers(result, *_):
        for offer in result["angebote"]:
            fact = Fact({"id": offer["id"]}, datetime.fromisoformat(offer["stand"]))
            yield fact if float(offer["preis"]) > 0 else invalid("Kein Preis.")

    def ids(state):
        known = one_of(fact.shown["id"] for fact in state.facts("verfuegbarkeit_lesen"))
        return closed(unterkunft=known, bus=known) if known["enum"] else None

    model, arten = OpenAIModel("m", f"{base}/v1", "key"), closed(art=one_of(["unterkunft", "bus"]))
    async with McpServer(f"{base}/mcp") as mcp:
        lesen = Tool("verfuegbarkeit_lesen", "Fragt.", arten, mcp, project=offers, perishable=True)
        agent = Agent("kalkulation", PROMPT, [lesen, Tool("preis_berechnen", "Rechnet.", ids, mcp)])

        async def run():
            harness = Harness(model, trace and trace())
            text = (await harness.run(agent, TASK)).text
            await harness.trace.flush()
            return text

        yield run


async def nordlicht_stored(base):
    """The same as the desk runs it: before a round is sent, one transaction on SQLite makes sure
    that the run is still ours, and commits its events."""
    from orchestrator.harness import Trace
    from orchestrator.store import cases, runs
    from orchestrator.store.database import Database
    from servers.common.clock import now

    def save(connection, events):
        assert runs.update_owned(connection, "run", 1, touched_at=now())
        runs.append(connection, "run", events)

    with tempfile.TemporaryDirectory() as folder, closing(Database(f"sqlite:///{folder}/db")) as db:
        case = dict.fromkeys(("status", "run_id", "run_status", "kunde", "reise", "suchtext"), "")
        await db.write(cases.insert, id="case", created_at=now(), unconfirmed=False, **case)
        run = dict.fromkeys(("anlass", "created_by", "auftrag"), "") | {"revision": 1, "attempt": 1}
        run |= {"case_id": "case", "status": "running", "created_at": now(), "touched_at": now()}
        await db.write(runs.insert, id="run", **run)

        async for each in nordlicht(base, lambda: Trace(store=partial(db.write, save))):
            yield each


async def pydantic_ai(base):
    from pydantic_ai import Agent
    from pydantic_ai.mcp import MCPToolset
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    model = OpenAIChatModel("m", provider=OpenAIProvider(base_url=f"{base}/v1", api_key="key"))
    async with Agent(model, instructions=PROMPT, toolsets=[MCPToolset(f"{base}/mcp")]) as agent:

        async def run():
            return (await agent.run(TASK)).output

        yield run


async def openai_agents(base):
    from agents import Agent, OpenAIChatCompletionsModel, Runner, set_tracing_disabled
    from agents.mcp import MCPServerStreamableHttp
    from openai import AsyncOpenAI

    set_tracing_disabled(True)
    model = OpenAIChatCompletionsModel("m", AsyncOpenAI(base_url=f"{base}/v1", api_key="key"))
    async with MCPServerStreamableHttp({"url": f"{base}/mcp"}, cache_tools_list=True) as mcp:
        agent = Agent("kalkulation", instructions=PROMPT, model=model, mcp_servers=[mcp])

        async def run():
            return (await Runner.run(agent, TASK)).final_output

        yield run


async def langgraph(base):
    from langchain.agents import create_agent
    from langchain.mcp import MCPAdapter
    from langchain_openai import ChatOpenAI

    model = ChatOpenAI(model="m", base_url=f"{base}/v1", api_key="key")
    async with MCPAdapter(f"{base}/mcp") as mcp:
        agent = create_agent(model, await mcp.list_tools(), system_prompt=PROMPT)

        async def run():
            return (await agent.ainvoke({"messages": [("user", TASK)]}))["messages"][-1].content

        yield run


async def agent_framework(base):
    from agent_framework import Agent, MCPStreamableHTTPTool
    from agent_framework.openai import OpenAIChatCompletionClient

    client = OpenAIChatCompletionClient(model="m", base_url=f"{base}/v1", api_key="key")
    async with MCPStreamableHTTPTool(name="stage", url=f"{base}/mcp") as mcp:
        agent = Agent(client=client, instructions=PROMPT, tools=mcp)

        async def run():
            return (await agent.run(TASK)).text

        yield run


ALL = (bare, nordlicht, nordlicht_stored, pydantic_ai, openai_agents, langgraph, agent_framework)


async def main(name, base):
    """For each number on standard input, make that many runs and print CPU ms a run and MB."""
    async for run in {each.__name__: each for each in ALL}[name](base):
        for line in sys.stdin:
            start = time.process_time()
            for _ in range(int(line)):
                assert await run() == "fertig"
            millis = (time.process_time() - start) * 1000 / int(line)
            print(millis, psutil.Process().memory_info().rss / 1e6, flush=True)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
