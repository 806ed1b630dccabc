"""HTML as the text that its reader sees and that still holds, with quotes marked by „>“."""

import re
from collections import Counter
from html.parser import HTMLParser
from typing import NamedTuple

from servers.common.errors import InputError

MAX_HTML = 2**20
MAX_TAGS = 60_000
TOO_MANY_TAGS = "Der Text ist zu aufwendig formatiert. Bitte als reinen Text einfügen."

_PICTURE = re.compile(r"data:image/[\w+;,/=\r\n-]*+")
_STYLE_RULE = re.compile(r"\.([\w-]{1,60})\s{0,9}\{([^{}]{0,500})\}")
_STRUCK = re.compile(r"line-through", re.I)
_HIDDEN = re.compile(r"display\s*:\s*none", re.I)
_KEEPS_LINES = re.compile(r"white-space\s*:\s*pre", re.I)
_INDENT = re.compile(r"border\s*:\s*none(?!.*border-left)", re.I | re.DOTALL)
_VOID = {"br", "hr", "img", "input", "meta", "link", "col", "wbr"}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {"div", "li", "dt", "tr", "table", "blockquote", "pre", "hr", "ul", "ol", *_PARAGRAPHS}


class Rendered(NamedTuple):
    text: str
    struck: bool
    """Whether something was struck out, which a plain copy of the mail cannot show."""


def render(html: str) -> Rendered:
    if len(html := _PICTURE.sub("", html)) > MAX_HTML:
        raise InputError(f"Der formatierte Text ist größer als {MAX_HTML >> 20} MB.")
    if html.count("<") > MAX_TAGS:
        raise InputError(TOO_MANY_TAGS)
    page = _Page(dict(_STYLE_RULE.findall(html)))
    # Word's „<![if …]>“ is a comment to a browser. Closing the parser would make it try each
    # unfinished tag again, in quadratic time.
    page.feed(html.replace("<![", "<!") + "<hr>")
    page.end_line()
    return Rendered(re.sub(r"\n{3,}", "\n\n", "\n".join(page.lines)), page.struck)


class _Page(HTMLParser):
    def __init__(self, classes: dict[str, str]) -> None:
        super().__init__()
        self.lines: list[str] = []
        self.struck = False
        self._classes = classes
        self._pieces: list[str] = []
        self._open = Counter[str]()
        self._modes: dict[str, tuple[str, int]] = {}
        """Each with the element that ends it."""
        self._quotes = [0]
        self._gap = ""
        self._row = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        classes = given.get("class", "").split()
        style = ";".join((given.get("style", ""), *(self._classes.get(c, "") for c in classes)))
        if tag == "br" or (tag in _BLOCKS and not (self._gap and tag in ("p", "div"))):
            self.end_line(always=tag == "br")
        if tag == "input" and given.get("type") == "checkbox":
            self.handle_data("☒ " if "checked" in given else "☐ ")
        if tag in _VOID:
            return
        if tag == "body":
            self._modes.clear()
        elif tag in ("p", "li") and self._modes.get("struck") == (tag, self._open[tag]):
            self.handle_endtag(tag)  # their end tags may be left out
        self._open[tag] += 1
        modes = {
            "struck": tag in ("s", "del", "strike") or _STRUCK.search(style),
            "hidden": tag in ("style", "script", "title", "xml") or _HIDDEN.search(style),
            "lines": tag == "pre" or _KEEPS_LINES.search(style),
            # Outlook makes a paragraph of every line.
            "tight": any(each.startswith("Mso") or "_Mso" in each for each in classes),
        }
        for mode in filter(modes.get, modes):
            self._modes.setdefault(mode, (tag, self._open[tag]))
        if tag == "blockquote":
            self._quotes.append(min(9, self._quotes[-1] + (not _INDENT.search(style[:500]))))
        elif tag == "li":
            self._gap = "- "
        elif tag == "tr":
            self._row = len(self.lines)
        elif tag in ("td", "th", "dd"):
            self._next_cell()

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS - {"dt"}:
            ended = self.end_line()
            if ended and tag in _PARAGRAPHS and "tight" not in self._modes:
                self.end_line(always=True)
        closed = (tag, self._open[tag])
        self._modes = {mode: end for mode, end in self._modes.items() if end != closed}
        self._open[tag] = max(0, self._open[tag] - 1)
        if tag == "blockquote" and len(self._quotes) > 1:
            self._quotes.pop()

    def handle_data(self, data: str) -> None:
        if "struck" in self._modes:
            self.struck = True
        elif "hidden" not in self._modes:
            for number, line in enumerate(data.split("\n") if "lines" in self._modes else [data]):
                if number:
                    self.end_line(always=True)
                if line.strip():
                    line, self._gap = self._gap + line, ""
                if line.strip() or (self._pieces and not self._gap) or "\xa0" in line:
                    self._pieces.append(line)

    def end_line(self, always: bool = False) -> bool:
        if ends := always or bool(self._pieces):
            line = " ".join("".join(self._pieces).split())
            self.lines.append(f"{'>' * self._quotes[-1]} {line}".strip())
            self._gap = ""
        self._pieces = []
        return ends

    def _next_cell(self) -> None:
        """A label stays on the line of its value, also where Word makes a paragraph of each."""
        if not self._pieces and self._open["tr"] and 0 < len(self.lines) - self._row <= 2:
            self._pieces = [" ".join(line.lstrip("> ") for line in self.lines[self._row :]).strip()]
            del self.lines[self._row :]
        if cell := "".join(self._pieces[-9:]).strip():
            self._gap = " " if cell.endswith(":") else ": "
