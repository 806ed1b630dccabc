"""A real worker exports to an OTLP collector when the standard variables name one."""

from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.live import until

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("_shared_cluster", ["sqlite"], indirect=True)
def test_spans_name_the_steps_and_quote_nothing(cluster):
    spans = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            for resource in ExportTraceServiceRequest.FromString(body).resource_spans:
                spans.extend(span for scope in resource.scope_spans for span in scope.spans)
            self.send_response(200)
            self.end_headers()

    worker = cluster.one_worker()
    worker.kill()
    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        Thread(target=collector.serve_forever, daemon=True).start()
        try:
            worker.start(
                OTEL_EXPORTER_OTLP_ENDPOINT=f"http://127.0.0.1:{collector.server_port}",
                OTEL_BSP_SCHEDULE_DELAY="100",
            )
            worker.post()
            until(lambda: any(span.name == "invoke_agent pruefer" for span in spans))
        finally:
            worker.kill()
            collector.shutdown()

    names = {span.name for span in spans}
    assert {"invoke_agent kalkulation", "execute_tool preis_berechnen"} <= names
    assert any(name.startswith("chat rules") for name in names)
    assert not any("Lübeck".encode() in span.SerializeToString() for span in spans)
