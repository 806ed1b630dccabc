"""The agent loop and its guards. The names in `__all__` are public; the modules are private."""

from orchestrator.harness.agent import Agent, Tool, closed, one_of
from orchestrator.harness.client import McpServer, send_once
from orchestrator.harness.errors import Failure, invalid
from orchestrator.harness.guards.sending import AlreadyClaimed
from orchestrator.harness.limits import Limits
from orchestrator.harness.loop import Harness, Outcome
from orchestrator.harness.model import Json, Model, Reply, Request, ToolCall, ToolSpec
from orchestrator.harness.state import Call, Fact, State
from orchestrator.harness.trace import Trace

__all__ = [
    "Agent",
    "AlreadyClaimed",
    "Call",
    "Fact",
    "Failure",
    "Harness",
    "Json",
    "Limits",
    "McpServer",
    "Model",
    "Outcome",
    "Reply",
    "Request",
    "State",
    "Tool",
    "ToolCall",
    "ToolSpec",
    "Trace",
    "closed",
    "invalid",
    "one_of",
    "send_once",
]
