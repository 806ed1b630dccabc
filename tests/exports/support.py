"""Reading exported files back."""

import io
import re
import shutil
import subprocess
from email import message_from_bytes, policy

from openpyxl import load_workbook
from pypdf import PdfReader

from orchestrator.desk.exports import export
from tests.support import need


def pdf_text(content):
    pages = PdfReader(io.BytesIO(content)).pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def pages(content):
    """Each page as it is laid out: a table's row is a line, with single blanks between cells."""
    need(shutil.which("pdftotext"), "pdftotext")
    command = ["pdftotext", "-layout", "-enc", "UTF-8", "-", "-"]
    text = subprocess.run(command, input=content, capture_output=True, check=True).stdout.decode()
    return [
        "\n".join(" ".join(line.split()) for line in page.splitlines() if line.strip())
        for page in text.split("\f")[:-1]
    ]


def between(text, start, end):
    return text.split(f"\n{start}", 1)[1].split(f"\n{end}", 1)[0]


def euros(text):
    return set(re.findall(r"\d[\d.]*,\d\d €", " ".join(text.split())))


def parse_mail(content):
    return message_from_bytes(content, policy=policy.default)


def attachments(mail):
    return {part.get_filename(): part.get_content() for part in mail.iter_attachments()}


def sheet(content):
    return load_workbook(io.BytesIO(content)).active


async def every_text(rig, run):
    """What each kind of export shows, and the notes that all of them share."""
    made = {kind: await export(rig.desk, run.id, kind) for kind in ("txt", "pdf", "eml", "xlsx")}
    mail = parse_mail(made["eml"].content)
    texts = [
        made["txt"].content.decode(),
        pdf_text(made["pdf"].content),
        mail.get_body().get_content(),
        pdf_text(attachments(mail)[made["pdf"].name]),
        " ".join(str(value) for row in sheet(made["xlsx"].content).values for value in row),
    ]
    return texts, [n for n in made["txt"].notes if all(n in each.notes for each in made.values())]


def configure(rig, part, **values):
    betrieb = rig.desk.betrieb
    changed = getattr(betrieb, part).model_copy(update=values)
    rig.use(betrieb=betrieb.model_copy(update={part: changed}))


def import_rate(rig, name="Hotel Moldau", preis=70, kontingent=60):
    rows = (
        "Ziel;Art;Bezeichnung;Gültig von;Gültig bis;Preis;Einheit;Kontingent\n"
        f"Prag;Unterkunft;{name};1.1.2027;31.12.2027;{preis};pro Person und Nacht;{kontingent}\n"
    )
    rig.desk.bestand.importieren("Moldau Reisen", rig.desk.bestand.lesen(rows.encode()))


PRAG = "Wir möchten vom 11. bis 14. Juni mit 34 Personen nach Prag. Ohne Bus."
