"""The API as one application."""

import mimetypes
from importlib.metadata import version

from fastapi import FastAPI, HTTPException
from fastapi_offline import FastAPIOffline

from orchestrator.api import approvals, cases, exports, mails, problems, rates, runs
from orchestrator.api.guard import BodyGuard
from orchestrator.desk.desk import Desk
from orchestrator.desk.readiness import obstacle

_PROBLEM = {
    "description": "An RFC 9457 problem",
    "content": {problems.MEDIA_TYPE: {"schema": problems.Problem.model_json_schema()}},
}
# Python takes these from Windows' registry, where other programs may have made them plain text.
_MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}


def build_api(desk: Desk) -> FastAPI:
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = FastAPIOffline(
        title="Nordlicht",
        version=version("nordlicht"),
        summary="Turns a group's enquiry into a priced draft offer.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.desk = desk
    app.add_middleware(BodyGuard)
    problems.install(app)
    for routes in (runs, mails, exports, approvals, cases, rates):
        app.include_router(routes.router, responses={"4XX": _PROBLEM, 503: _PROBLEM})

    @app.get("/health", tags=["service"])
    async def health() -> dict[str, str]:
        """The process is alive."""
        return {"status": "ok"}

    @app.get("/ready", tags=["service"], responses={503: _PROBLEM})
    async def ready() -> dict[str, str]:
        """Runs can be stored. A dead MCP server does not change that; drafts then say so."""
        if found := await obstacle(desk):
            raise HTTPException(503, found)
        return {"status": "ready", "model": desk.model.label}

    return app
