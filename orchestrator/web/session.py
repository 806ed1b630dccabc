"""What a page asks for: the desk, and a signed-in person with a role.

`Quoter` and the other roles also check the CSRF token of every request that is not a GET,
so a route is protected by naming one of them. A template puts `{{ csrf() }}` into each form.
"""

import hmac
from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from orchestrator.desk.access import Role, User
from orchestrator.desk.desk import Desk
from orchestrator.web.forms import typed
from orchestrator.web.guard import MAX_FORM


def cookie_name(request: Request) -> str:
    # Browsers share cookies between ports, and two labs on one machine differ in nothing else.
    return f"nordlicht-{request.url.port or 0}"


def session_of(request: Request) -> str:
    return request.cookies.get(cookie_name(request), "")


def csrf_token(request: Request) -> str:
    """Derived from the session's secret, which no other site can read."""
    return hmac.new(session_of(request).encode(errors="replace"), b"csrf", "sha256").hexdigest()


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


AtDesk = Annotated[Desk, Depends(_desk)]


def _role(role: Role) -> Callable[[Request, Desk], Awaitable[User]]:
    async def user(request: Request, desk: AtDesk) -> User:
        found = request.state.user = await desk.access.by_ticket("session", session_of(request))
        posted = request.method not in ("GET", "HEAD")
        # What was typed outlives an expired session, but a stranger's upload is never read.
        if posted and (found or int(request.headers.get("content-length", MAX_FORM)) < MAX_FORM):
            request.state.typed = await typed(request)
        if not found:
            raise HTTPException(401, "Die Sitzung ist abgelaufen. Bitte melden Sie sich neu an.")
        if posted:
            sent = str((await request.form()).get("csrf")).encode(errors="replace")
            if not hmac.compare_digest(sent, csrf_token(request).encode()):
                raise HTTPException(403, "Das Formular ist veraltet. Bitte laden Sie es neu.")
        if not found.may(role):
            raise HTTPException(403, f"Dafür braucht es die Rolle „{role}“.")
        return found

    return user


Quoter = Annotated[User, Depends(_role(Role.QUOTE))]
Learner = Annotated[User, Depends(_role(Role.LEARN))]
Approver = Annotated[User, Depends(_role(Role.APPROVE))]
Admin = Annotated[User, Depends(_role(Role.ADMIN))]
