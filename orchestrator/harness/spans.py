"""OpenTelemetry spans by the GenAI conventions. Without an SDK they cost next to nothing."""

from contextlib import AbstractContextManager

from opentelemetry import trace

from orchestrator.harness.errors import Failure

_tracer = trace.get_tracer("nordlicht")
_SUBJECT = {
    "invoke_agent": "gen_ai.agent.name",
    "chat": "gen_ai.request.model",
    "execute_tool": "gen_ai.tool.name",
}


def span(operation: str, subject: str) -> AbstractContextManager[trace.Span]:
    """Spans carry names, counts and error classes, and never a prompt or a result."""
    return _tracer.start_as_current_span(
        f"{operation} {subject}",
        kind=trace.SpanKind.CLIENT if operation == "chat" else trace.SpanKind.INTERNAL,
        attributes={"gen_ai.operation.name": operation, _SUBJECT[operation]: subject},
    )


def mark(current: trace.Span, failure: Failure | None) -> None:
    if failure:
        current.set_attribute("error.type", failure.error.value)
        current.set_status(trace.StatusCode.ERROR)
