"""A clerk without JavaScript: reads pages, and sends their forms as a browser would."""

from contextlib import asynccontextmanager
from copy import copy

import httpx
from bs4 import BeautifulSoup

from orchestrator.api.app import build_api
from orchestrator.desk import cases
from orchestrator.desk.access import Role
from orchestrator.desk.execution import execute
from orchestrator.web.app import build_pages, mount
from tests.rig import HOTEL


class Page:
    def __init__(self, client, response):
        self.client, self.response = client, response
        self.status, self.path = response.status_code, response.url.path
        self.html = BeautifulSoup(response.text, "html.parser")
        self.text = " ".join(self.html.get_text().split())

    def texts(self, selector):
        return [" ".join(each.get_text().split()) for each in self.html.select(selector)]

    def form(self, label):
        """The address and the fields of the first form with this button."""
        button = self._named("button", label)
        form = button.find_parent("form")
        fields = {button["name"]: button["value"]} if button.has_attr("name") else {}
        for field in form.select("input[name]:not([type=file]), textarea[name], select[name]"):
            if field.name == "select":
                option = field.select_one("[selected]") or field.option
                fields[field["name"]] = option.get("value", option.text)
            elif field.get("type") != "checkbox" or field.has_attr("checked"):
                fields[field["name"]] = field.get("value", field.text).replace("\n", "\r\n")
        return form["action"], fields

    async def press(self, label, file=None, **changes):
        action, fields = self.form(label)
        files = {"file": ("datei", file)} if file is not None else None
        response = await self.client.post(action, data=fields | changes, files=files)
        return Page(self.client, response)

    async def follow(self, label):
        return await visit(self.client, self._named("a", label)["href"])

    def within(self, selector):
        part = copy(self)
        part.html = self.html.select_one(selector)
        return part

    def _named(self, tag, label):
        return self.html.find(tag, {"aria-label": label}) or self.html.find(tag, string=label)


async def visit(client, path):
    return Page(client, await client.get(path))


async def enquire(client, text=HOTEL, **fields):
    return await (await visit(client, "/")).press("Angebot entwerfen", text=text, **fields)


async def stored(rig, page):
    return await cases.get(rig.desk, page.path.rpartition("/")[2])


def execute_at_once(rig):
    rig.use(enqueue=lambda run_id: execute(rig.desk, run_id))


@asynccontextmanager
async def signed_in(desk, role=Role.ADMIN, url="http://desk", extensions=()):
    """With no role, nobody is signed in."""
    app = mount(build_api(desk), build_pages(desk, extensions=extensions))
    transport = httpx.ASGITransport(app)
    async with httpx.AsyncClient(
        transport=transport, base_url=url, follow_redirects=True
    ) as client:
        if role:
            token = await desk.access.create(role.value, role, f"token-{role}")
            (await client.post("/login", data={"token": token})).raise_for_status()
        yield client
