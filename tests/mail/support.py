"""Mail as the usual programs write it."""

import io
import struct
import zipfile
from email.message import EmailMessage
from html import escape

import typst

from orchestrator.intake import messages
from orchestrator.intake.mail import load_nachricht
from orchestrator.trip.change import apply
from orchestrator.trip.plan import Plan
from tests.reader.support import TODAY, ZIELE

ADDRESS = "roth@chor.example"
CUSTOMER = f"Eva Roth <{ADDRESS}>"
COLLEAGUE = "Maren Stüwe <stuewe@nordlicht.example>"
DESK = "gruppen@nordlicht.example"
ENQUIRY = (
    "Guten Tag,\n\nwir möchten vom 11. bis 14. Juni 2027 mit 34 Personen nach Rügen, mit Bus. "
    "Wir brauchen 6 Einzelzimmer.\n\nViele Grüße\nEva Roth"
)
FACTS = ("Rügen", "2027-06-11", "2027-06-14", 34, 6, True)

# What stands above the earlier mail, and whether that is then marked as a quote.
_OUTLOOK = "Von: {who}\nGesendet: Freitag, 18. Dezember 2026 17:42\nAn: {to}\nBetreff: {subject}\n"
_ENGLISH = "From: {who}\nDate: Friday, 18 December 2026 at 17:42\nTo: {to}\nSubject: {subject}\n"
FORWARDS = {
    "outlook": ("WG", f"{'_' * 32}\n{_OUTLOOK}", False),
    "outlook english": ("FW", _ENGLISH.replace("Date", "Sent"), False),
    "outlook mac": ("FW", _ENGLISH, False),
    "outlook 2010": (
        "WG",
        "-----Ursprüngliche Nachricht-----\n"
        + _OUTLOOK.replace("{who}", "Roth, Eva [mailto:{address}]"),
        False,
    ),
    "gmail": (
        "Fwd",
        "---------- Forwarded message ---------\nVon: {who}\n"
        "Date: Fr., 18. Dez. 2026 um 17:42 Uhr\nSubject: {subject}\nTo: <{to}>\n\n",
        False,
    ),
    "gmail english": ("Fwd", f"---------- Forwarded message ---------\n{_ENGLISH}\n", False),
    "apple": (
        "Fwd",
        "> Anfang der weitergeleiteten Nachricht:\n>\n> Von: {who}\n> Betreff: {subject}\n"
        "> Datum: 18. Dezember 2026 um 17:42:01 MEZ\n> An: {to}\n>",
        True,
    ),
    "apple english": (
        "Fwd",
        "Begin forwarded message:\n\n> From: {who}\n> Date: 18 December 2026 at 17:42:01 CET\n"
        "> To: {to}\n> Subject: {subject}\n>",
        True,
    ),
    "thunderbird": (
        "Fwd",
        "-------- Weitergeleitete Nachricht --------\nBetreff: \t{subject}\n"
        "Datum: \tFri, 18 Dec 2026 17:42:01 +0100\nVon: \t{who}\nAn: \t{to}\n\n\n",
        False,
    ),
    "thunderbird english": (
        "Fwd",
        "-------- Forwarded Message --------\nSubject: \t{subject}\n"
        "Date: \tFri, 18 Dec 2026 17:42:01 +0100\nFrom: \t{who}\nTo: \t{to}\n\n\n",
        False,
    ),
}
REPLIES = {
    "outlook": ("AW", _OUTLOOK, False),
    "outlook mac": ("Re", _ENGLISH, False),
    "outlook quoted name": ("Re", _ENGLISH.replace("{who}", '"Roth, Eva" <{address}>'), False),
    "outlook bold": ("Re", "*Von:* {who}\n*Datum:* 18.12.2026\n*An:* {to}\n*Betreff:* x\n", False),
    "thunderbird": ("Re", "Am 18.12.26 um 17:42 schrieb Eva Roth:", True),
    "gmail": ("Re", "On Fri, Dec 18, 2026 at 5:42 PM {who}\nwrote:\n", True),
    "yahoo": (
        "Re",
        "    Am Freitag, 18. Dezember 2026 um 17:42:01 MEZ hat {who} Folgendes geschrieben:\n",
        False,
    ),
    "yahoo english": (
        "Re",
        "On Friday, December 18, 2026, 05:42:01 PM GMT+1, {who} wrote:\n",
        False,
    ),
    "notes": (
        "Antwort",
        "Von:    {who}\nAn:     {to}\nDatum:  18.12.2026 17:42\nBetreff:        {subject}\n\n",
        False,
    ),
    "notes 6": (
        "Antwort",
        "{who} \n18.12.2026 17:42\n\nAn\n{to}\nKopie\n\nThema\n{subject}\n\n\n",
        False,
    ),
    "notes english": (
        "Re",
        "{who} \n12/18/2026 05:42 PM\n\nTo\n{to}\ncc\n\nSubject\n{subject}\n\n\n",
        False,
    ),
    "inotes": (
        "Antwort",
        "-----{who} schrieb: -----\nAn: {to}\nVon: {who}\nDatum: 18.12.2026 17:42\n"
        "Betreff: {subject}\n",
        False,
    ),
    "gmx": (
        "Aw",
        "Gesendet: Freitag, 18. Dezember 2026 um 17:42 Uhr\nVon: {who}\nAn: {to}\n"
        "Betreff: {subject}",
        False,
    ),
}


def above(style, text, earlier, subject="Chorfahrt"):
    """The subject and the text of a mail that has an earlier one below it."""
    prefix, header, marked = style
    header = header.format(who=CUSTOMER, address=ADDRESS, to=DESK, subject=subject)
    lines = [f"> {line}".rstrip() if marked else line for line in earlier.split("\n")]
    return f"{prefix}: {subject}", "\n".join((text, "", header, *lines))


def mail(text=ENQUIRY, subject="Chorfahrt", sender=CUSTOMER, files=(), **headers):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, DESK, subject
    for name, value in headers.items():
        message[name.replace("_", "-")] = value
    if text is not None:
        message.set_content(text)
    for name, content in dict(files).items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message


def load(message):
    return load_nachricht(bytes(message), TODAY)


def reading(nachricht):
    return apply(Plan(), messages.facts(Plan(), nachricht, ZIELE, TODAY)).anfrage


def facts(nachricht):
    read = reading(nachricht).model_dump(mode="json")
    return tuple(read[f] for f in ("ziel", "anreise", "abreise", "personen", "einzelzimmer", "bus"))


def pdf(text=ENQUIRY, pages=1):
    source = f"#for _ in range({pages}) {{ pagebreak(weak: true); sys.inputs.text; rect() }}"
    return typst.compile(source.encode(), sys_inputs={"text": text}, ignore_system_fonts=True)


def docx(text=ENQUIRY, xml=""):
    lines = "".join(
        f"<w:p><w:r><w:t>{escape(line)}</w:t></w:r></w:p>" if line else "<w:p/>"
        for line in text.split("\n")
    )
    names = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        body = f"<w:document {names}><w:body>{lines}{xml}</w:body></w:document>"
        package.writestr("word/document.xml", body)
    return file.getvalue()


def msg(strings):
    """Outlook's compound file with these text properties, by their numbers."""
    values = {number: text.encode("utf-16-le") for number, text in strings.items()}
    entries = (struct.pack("<HHIII", 0x1F, n, 6, len(v) + 2, 0) for n, v in values.items())
    streams = {f"__substg1.0_{number:04X}001F": value for number, value in values.items()}
    streams["__properties_version1.0"] = bytes(32) + b"".join(entries)
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def padded(data, size):
        return data + bytes(-len(data) % size)

    def chain(first, length):
        return [*range(first + 1, first + length), end]

    def entry(name, kind, right, child, start, size):
        named = struct.pack("<64sHBB", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1)
        return named + struct.pack("<III36xIQ", free, right, child, start, size)

    small, small_table, directory = b"", [], b""
    for number, (name, data) in enumerate(streams.items(), 1):
        right = number + 1 if number < len(streams) else free
        directory += entry(name, 2, right, free, len(small_table), len(data))
        small_table += chain(len(small_table), len(padded(data, 64)) // 64)
        small += padded(data, 64)
    directory = padded(entry("Root Entry", 5, free, 1, 2, len(small)) + directory, 512)
    table = [0xFFFFFFFD, end, *chain(2, len(padded(small, 512)) // 512)]
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x10I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, len(table), 0, 4096, 1, 1, end, 0, 0
    )
    table += chain(len(table), len(directory) // 512)
    tables = (struct.pack(f"<{len(t)}I", *t).ljust(512, b"\xff") for t in (table, small_table))
    return b"".join((header.ljust(512, b"\xff"), *tables, padded(small, 512), directory))
