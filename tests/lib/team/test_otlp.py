import json

import pytest
from google.protobuf import json_format
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from abstract import clock
from support.trials import Trial


def logs(path):
    found = []
    for line in path.read_text().splitlines():
        request = json_format.Parse(line, ExportLogsServiceRequest())
        # The parser forgives snake case and named enums, which OTLP forbids, so the line must also come back as it was.
        again = json_format.MessageToDict(request, use_integers_for_enums=True)
        again["resourceLogs"][0]["scopeLogs"][0].setdefault("logRecords", [])
        assert again == json.loads(line)
        found += request.resource_logs[0].scope_logs[0].log_records
    return found


@pytest.mark.parametrize("flags", [(), ("--include-text",)])
def test_every_type_of_record_is_valid_otlp(first, flags):
    found = logs(first.export("--format", "otlp", *flags))

    run, values = first.contents()[0][1], {each.key: each.value for each in found[1].attributes}
    assert [log.event_name.removeprefix("abstract.") for log in found] == ["run", "run", "rating", "change", "label"]
    assert (found[1].severity_text, found[1].body.string_value) == ("ERROR", "deploy: failure")
    assert found[1].time_unix_nano / 1e9 == pytest.approx(clock.parse(run.started).timestamp(), abs=1e-4)
    assert (values["log.record.uid"].string_value, values["abstract.run.tokens"].int_value) == (f"run:{run.id}", 900)
    assert values["abstract.run.tool_errors"].WhichOneof("value") == "int_value"
    assert ("abstract.run.text" in values) == bool(flags)


def test_an_empty_store_is_one_request_and_a_large_one_is_several(second):
    empty = second.export("--format", "otlp")
    large = second.has(Trial().ran("v1", "+" * 251)).export("--format", "otlp")

    assert [(path.read_text().count("\n"), len(logs(path))) for path in (empty, large)] == [(1, 0), (2, 251)]
