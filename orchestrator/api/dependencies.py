"""What routes ask for: the desk, a person with a role, a page."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, HTTPException, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from orchestrator.desk.access import Role, User
from orchestrator.desk.desk import Desk


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


AtDesk = Annotated[Desk, Depends(_desk)]
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def _role(role: Role) -> Callable[[Desk, _Bearer], Awaitable[User]]:
    async def user(desk: AtDesk, bearer: _Bearer) -> User:
        found = bearer and await desk.access.by_token(bearer.credentials)
        if not found:
            raise HTTPException(
                401, "Das Token fehlt oder gilt nicht.", {"WWW-Authenticate": "Bearer"}
            )
        if not found.may(role):
            raise HTTPException(403, f"Dafür braucht es die Rolle „{role}“.")
        return found

    return user


Quoter = Annotated[User, Depends(_role(Role.QUOTE))]
Approver = Annotated[User, Depends(_role(Role.APPROVE))]
Admin = Annotated[User, Depends(_role(Role.ADMIN))]
Limit = Annotated[int, Query(ge=1, le=200)]
Before = Annotated[int | None, Query(ge=1, lt=2**31, description="An earlier page's `next`.")]
