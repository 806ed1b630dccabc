"""Every relative link in the README and the manual leads to a file, and to a heading in it."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def rendered(page):
    return MarkdownIt().enable("table").render(page.read_text("utf-8"))


def anchors(page):
    """As GitHub spells them."""
    headings = re.findall(r"<h\d>(.*)</h\d>", rendered(page))
    return {re.sub(r"<.*?>|&\w+;|[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def broken_links(page):
    for link in re.findall(r'(?:href|src)="(?!\w+:)(.*?)"', rendered(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text('# A `b`, c\n[1](#a-b-c) [2](page.md#d) [3](gone.md) <img src="gone.png">\n')
    assert list(broken_links(page)) == ["page.md#d", "gone.md", "gone.png"]
