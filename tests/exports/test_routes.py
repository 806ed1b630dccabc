import json

import httpx

from orchestrator.api.app import build_api
from orchestrator.desk.access import Role
from tests.exports.support import parse_mail, pdf_text


async def test_the_api_serves_files_with_their_notes(rig):
    await rig.fault("hotel", "garbage")
    run, question = await rig.quote(), await rig.quote("Wir möchten nach Rügen.")
    headers = {"Authorization": f"Bearer {await rig.desk.access.create('test', Role.QUOTE)}"}
    transport = httpx.ASGITransport(build_api(rig.desk))
    async with httpx.AsyncClient(transport=transport, base_url="http://test/api/runs") as api:
        pdf = await api.get(f"/{run.id}/export/pdf", headers=headers)
        enquiry = await api.get(f"/{run.id}/positions/unterkunft/enquiry", headers=headers)
        refused = [
            await api.get(f"/{run.id}/export/xlsx"),
            await api.get(f"/{run.id}/positions/unterkunft/enquiry"),
            await api.get("/0/export/pdf", headers=headers),
            await api.get(f"/{run.id}/positions/bus/enquiry", headers=headers),
            await api.get(f"/{question.id}/export/pdf", headers=headers),
            await api.get(f"/{run.id}/export/docx", headers=headers),
        ]

    assert "nicht bestätigt" in pdf_text(pdf.content)
    assert pdf.headers["Content-Type"] == "application/pdf"
    assert 'filename="Angebot-Ruegen-2027-06-11.pdf"' in pdf.headers["Content-Disposition"]
    assert "„hotel“ hat unlesbar geantwortet" in json.loads(pdf.headers["X-Nordlicht-Notes"])[0]
    assert parse_mail(enquiry.content)["Subject"].startswith("Gruppenanfrage: Unterkunft")
    assert [each.status_code for each in refused] == [401, 401, 404, 404, 409, 422]
