"""Schemathesis, from the API's own OpenAPI document, against a real worker on each database."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow


def test_no_request_gets_a_5xx(cluster, tmp_path):
    worker = cluster.one_worker()
    worker.approve(worker.open_approval())  # ids that it finds in lists get it past the 404s
    worker.open_approval()
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{worker.url}/openapi.json"]
    options = {
        "--header": f"Authorization: Bearer {cluster.token}",
        "--checks": "not_a_server_error",
        "--phases": "coverage,fuzzing",
        "--max-examples": "10",
        "--seed": "1",
        "--generation-database": "none",
    }
    command += [word for option in options.items() for word in option]

    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=600)

    print(done.stdout, done.stderr)
    assert done.returncode == 0


@pytest.mark.parametrize(
    ("path", "status"),
    [("/api/runs/a%00", 404), ("/api/approvals/%00", 404), ("/api/cases?search=%00", 200)],
)
def test_a_nul_in_the_url_is_no_server_error(cluster, path, status):
    """PostgreSQL refuses the character in any text."""
    assert cluster.one_worker().api.get(path).status_code == status
