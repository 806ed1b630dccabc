import httpx
import pytest
from fastapi import APIRouter, Request

from orchestrator.desk import cases
from orchestrator.desk.access import Role
from orchestrator.web import app
from orchestrator.web.rendering import render
from orchestrator.web.session import Admin
from tests.rig import HOTEL
from tests.web.support import Page, enquire, signed_in, visit

SCRIPT = '"><script>alert(1)</script></textarea><img src=x onerror=alert(1)>'


def routes(method):
    """Every page of the desk but the sign-in, with values that its path accepts."""
    values = {"id": "0", "kind": "txt", "status": "sent", "decision": "approve"}
    values |= {"position": "bus", "feld": "bus", "number": 0, "nr": 1}
    values |= {"name": "B", "anlass": "storno"}
    found = [route for router in app._ROUTERS for route in router.routes]
    paths = [route.path for route in found if method in route.methods]
    return [path.format(**values) for path in paths if not path.startswith("/login")]


async def test_a_stranger_gets_no_page_and_sends_no_form(rig):
    async with signed_in(rig.desk, None) as stranger:
        assert {(await visit(stranger, path)).path for path in routes("GET")} == {"/login"}
        assert {(await stranger.post(path)).status_code for path in routes("POST")} == {401}


async def test_no_form_works_without_the_sessions_own_csrf_token(rig, clerk):
    async with signed_in(rig.desk) as other:
        foreign = (await visit(other, "/")).form("Abmelden")[1]
    for data in ({}, foreign, {"csrf": "ä"}):
        assert {(await clerk.post(path, data=data)).status_code for path in routes("POST")} == {403}


async def test_a_link_works_once_and_sets_a_guarded_cookie(rig):
    await rig.desk.access.create("anna", Role.QUOTE)
    link = f"/login/{await rig.desk.access.issue('link', 'anna')}"
    async with signed_in(rig.desk, None, "https://desk:8443") as first:
        page = await visit(first, link)
        assert "anna" in page.text
        cookie = page.response.history[0].headers["set-cookie"]
        assert cookie.startswith("nordlicht-8443=")
        assert {"HttpOnly", "SameSite=lax", "Secure"} <= set(cookie.split("; "))
    async with signed_in(rig.desk, None) as second:
        assert "schon benutzt" in (await visit(second, link)).text


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/approvals", "/approvals"), ("//other.example/x", "/"), ("/\\other.example", "/")],
)
async def test_signing_in_leads_on_to_our_own_pages_only(rig, wanted, reached):
    token = await rig.desk.access.create("anna", Role.QUOTE)
    async with signed_in(rig.desk, None) as client:
        form = await visit(client, httpx.URL("/login", params={"next": wanted}))
        refused = await form.press("Anmelden", token="falsch")
        assert refused.status == 401
        page = await refused.press("Anmelden", token=f" {token}\n")
        assert page.response.url == f"http://desk{reached}"


async def test_another_site_cannot_sign_a_clerk_in(rig):
    data = {"token": await rig.desk.access.create("anna", Role.QUOTE)}
    async with signed_in(rig.desk, None) as client:
        response = await client.post("/login", data=data, headers={"Sec-Fetch-Site": "cross-site"})
        assert (response.status_code, len(client.cookies)) == (403, 0)


async def test_signing_out_ends_the_session_on_the_server(clerk):
    stolen = httpx.Cookies(clerk.cookies)
    await (await visit(clerk, "/")).press("Abmelden")
    clerk.cookies = stolen
    assert (await visit(clerk, "/")).path == "/login"


async def test_an_expired_session_hands_back_what_was_typed(rig, clerk):
    inbox = await visit(clerk, "/")
    rig.clock.move(hours=13)
    page = await inbox.press("Angebot entwerfen", text=HOTEL)
    assert page.status == 401
    assert HOTEL in page.html.textarea.text


@pytest.mark.parametrize(
    ("role", "allowed"),
    [(Role.QUOTE, 0), (Role.APPROVE, 2), (Role.ADMIN, 3)],
)
async def test_roles_hold_as_in_the_api(rig, clerk, role, allowed):
    full = await (await enquire(clerk)).press("Vorreservieren …")
    async with signed_in(rig.desk, role) as client:
        own = await visit(client, full.path)
        assert (await visit(client, "/rates")).status == (200 if allowed else 403)
        for number, label in enumerate(("Ablehnen", "Versendet", "Endgültig löschen")):
            response = await client.post(full.form(label)[0], data=own.form("Abmelden")[1])
            assert response.status_code == (200 if number < allowed else 403)
            assert (label in own.texts("button")) == (number < allowed)


async def test_text_stays_text_under_a_strict_policy(clerk):
    case = await enquire(clerk, f"{HOTEL}\nGeht {SCRIPT} auch? Wir brauchen eine Kegelbahn.")
    pages = [
        case,
        await case.press("Korrigieren", ziel=SCRIPT, personen="x"),
        await case.press("Als neue Fassung speichern", einleitung=SCRIPT, anrede=SCRIPT),
        await visit(clerk, httpx.URL("/", params={"q": SCRIPT})),
        await visit(clerk, httpx.URL("/terms", params={"q": SCRIPT})),
    ]
    picker = await (await visit(clerk, case.path)).follow("Bepreisen")
    line = await picker.follow("Eigene Zeile")
    refused = await line.press("Zeile hinzufügen", bezeichnung=SCRIPT, betrag=SCRIPT)
    added = await line.press("Zeile hinzufügen", bezeichnung=SCRIPT, lieferant=SCRIPT, betrag="9")
    reopened = await added.press("Wieder öffnen")
    answered = await reopened.press("Antwort in den Brief", antwort=SCRIPT)
    for page in (*pages, refused, added, answered):
        assert "&lt;script&gt;" in page.response.text
        assert not page.html.select("script:not([src]), [onerror], style, [style]")
        policy = page.response.headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy


async def test_a_body_past_the_limit_is_refused_before_it_is_read_whole(rig, clerk):
    sent = 0

    async def endless():
        nonlocal sent
        while True:
            sent += 1
            yield b"a=" + b"x" * 100_000 + b"&"

    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    assert (await clerk.post("/", content=endless(), headers=headers)).status_code == 413
    assert sent < 12
    page = await enquire(clerk, "", file=b"x" * (10 * 2**20 + 1))
    assert "größer als 10 MB" in page.text
    assert not (await cases.page(rig.desk, limit=1)).items


async def test_the_api_keeps_its_own_answers(clerk):
    assert (await clerk.get("/api/nichts")).headers["content-type"] == "application/problem+json"
    assert (await clerk.put("/api/runs")).status_code == 405
    assert (await clerk.get("/api/runs")).status_code == 401
    assert (await clerk.get("/health")).json() == {"status": "ok"}
    for path, status in {"/nichts": 404, "/cases/nichts": 404, "/?before=x": 422}.items():
        page = await visit(clerk, path)
        assert (page.status, "Zum Eingang" in page.text) == (status, True)


async def test_an_extension_adds_pages_files_and_an_entry_for_its_role(rig, tmp_path):
    (tmp_path / "more.html").write_text('{% extends "base.html" %}', "utf-8")
    router = APIRouter()

    @router.get("/more")
    async def more(request: Request, _: Admin):
        return render(request, "more.html")

    entry = app.NavEntry("Mehr", "/more", Role.ADMIN)
    extensions = [app.Extension(router, tmp_path, tmp_path, (entry,))]
    for role, status in ((Role.ADMIN, 200), (Role.QUOTE, 403)):
        async with signed_in(rig.desk, role, extensions=extensions) as client:
            page = Page(client, await client.get("/more"))
            assert (page.status, "Mehr" in page.texts("nav a")) == (status, status == 200)
            assert (await client.get("/static/more.html")).is_success
