"""The same records as OpenTelemetry logs, in the JSON encoding of OTLP."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from abstract import __version__, clock, terminal
from abstract.loose_json import Record
from abstract.team import bundle, gathering

_BATCH = 250  # keeps a line without text well under the 1 MiB that a collector's file receiver reads by default
_SEVERITIES = {"failure": (17, "ERROR"), "partial": (13, "WARN")}
_INFO = (9, "INFO")
_SHARED_NAMES = {"model": "gen_ai.request.model", "skill": "abstract.skill"}
_BODIES = {
    "run": "{skill}: {outcome}",
    "rating": "Run {id} was rated {rating} of 5",
    "change": "{skill}: change {id}",
    "label": "{target}: {category}",
}


def render(records: Sequence[Record], exported: str) -> str:
    """One ExportLogsServiceRequest to a line, as OTLP's file format has it."""
    skills = {record["id"]: record["skill"] for record in records if record["type"] == "run"}
    resource = {"attributes": _attributes({"service.name": "abstract", "service.version": __version__})}
    observed, lines = _nanoseconds(exported), []
    starts = range(0, len(records) or 1, _BATCH)
    for start in terminal.progress(starts, "Writing batches", len(starts)):
        logs = [_log(record, skills, observed) for record in records[start : start + _BATCH]]
        scope = {"scope": {"name": "abstract", "version": str(bundle.VERSION)}, "logRecords": logs}
        lines.append(bundle.encode({"resourceLogs": [{"resource": resource, "scopeLogs": [scope]}]}) + "\n")
    return "".join(lines)


def _log(record: Record, skills: Mapping[str, str], observed: str) -> dict[str, Any]:
    kind = record["type"]
    fields = {**record, "skill": skills[record["id"]]} if kind == "rating" else record
    named = {_SHARED_NAMES.get(k) or f"abstract.{kind}.{k}": v for k, v in fields.items() if k not in ("type", "as_of")}
    number, severity = _SEVERITIES.get(record.get("outcome", ""), _INFO)
    return {
        "timeUnixNano": _nanoseconds(gathering.happened(record)),
        "observedTimeUnixNano": _nanoseconds(record["as_of"]) if "as_of" in record else observed,
        "severityNumber": number,
        "severityText": severity,
        "eventName": f"abstract.{kind}",
        "body": _value(_BODIES[kind].format_map(record)),
        "attributes": _attributes({"log.record.uid": f"{kind}:{record['id']}", **named}),
    }


def _attributes(values: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [{"key": key, "value": _value(value)} for key, value in values.items() if value not in (None, "", [], {})]


def _value(value: Any) -> dict[str, Any]:
    if isinstance(value, str):
        return {"stringValue": value}
    if isinstance(value, bool):
        return {"boolValue": value}
    if isinstance(value, int):
        return {"intValue": str(value)}  # 64-bit numbers are strings in this encoding
    if isinstance(value, float):
        return {"doubleValue": value}
    if isinstance(value, list):
        return {"arrayValue": {"values": [_value(each) for each in value]}}
    return {"kvlistValue": {"values": _attributes(value)}}


def _nanoseconds(stamp: str) -> str:
    return str(round(clock.parse(stamp).timestamp() * 1000) * 10**6)
