"""A real OpenAI-compatible server: `transformers serve` with the smallest SmolLM2."""

import os
import subprocess
import sys
from contextlib import contextmanager

import httpx
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

from tests.support import free_port

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@contextmanager
def transformers_serve(folder):
    """Serves the model in `folder`, under the folder's path as its name. Yields the base URL."""
    port = free_port()
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", str(folder)]
    options = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    with subprocess.Popen(command + options, env=os.environ | {"HF_HUB_OFFLINE": "1"}) as server:
        try:
            for attempt in Retrying(
                retry=retry_if_exception_type(httpx.TransportError),
                wait=wait_fixed(0.2),
                stop=stop_after_delay(180),
            ):
                with attempt:
                    assert server.poll() is None, "transformers serve has exited"
                    httpx.get(f"http://127.0.0.1:{port}/health").raise_for_status()
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()
