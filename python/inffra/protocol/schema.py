"""A JSON Schema of rows, from the shapes of prolog/inffra/monitor/shapes.pl."""

import re
from collections.abc import Sequence
from typing import Any

from inffra.reasoner import Term

Schema = dict[str, Any]

_LARGEST = 1e100
"""No guard computes with a number from here on."""
_ATOM = "[a-z][a-zA-Z0-9_]*"
_INTEGER = "-?[0-9]{1,30}"
_DECIMAL = _INTEGER + r"\.[0-9]{1,30}"
_NUMBER = rf"{_INTEGER}(?:\.[0-9]{{1,30}})?"
_TEXTS = {"string": _ATOM, "integer": _INTEGER, "float": _DECIMAL, "number": _NUMBER}
_TIGHTEST = {"minimum": max, "exclusiveMinimum": max, "maximum": min, "exclusiveMaximum": min}


def _terms(depth: int) -> str:
    """A pattern of terms without quotes or operators, all of which Prolog can read."""
    if depth == 0:
        return f"(?:{_ATOM}|{_NUMBER})"
    inner = _terms(depth - 1)
    return rf"(?:{_ATOM}(?:\({inner}(?:, ?{inner})*\))?|{_NUMBER})"


def rows_schema(sender: str, shapes: Sequence[Any]) -> Schema:
    """It admits a row of each shape, and nothing if there is none."""
    rows: list[Schema] = []
    for shape in shapes:
        row = _row(sender, *shape)
        while rows and (both := _merged(rows[-1], row)):
            row = both
            rows.pop()
        rows.append(row)
    if len(rows) == 1:
        return rows[0]
    if not rows:
        return {"type": "object", "properties": {}, "not": {}}
    names = [name for row in rows for name in _values(row["properties"]["performative"]) or ()]
    shared = {
        "sender": {"const": sender},
        "receiver": {"type": ["string", "null"]},
        "performative": _one_of(names),
        "content": {},
    }
    required = ["sender", "performative"]
    return {"type": "object", "properties": shared, "required": required, "anyOf": rows}


def _row(sender: str, performative: str, receivers: list[Any], contents: list[Any]) -> Schema:
    fields: Schema = {
        "sender": {"const": sender},
        "receiver": _receiver(*receivers[0]) if receivers else None,
        "performative": {"const": performative},
        "content": _content(*contents[0]) if contents else None,
    }
    return {
        "type": "object",
        "properties": {key: value or {"type": "null"} for key, value in fields.items()},
        "required": [key for key, value in fields.items() if value],
        "additionalProperties": False,
    }


def _receiver(kind: str, part: Any) -> Schema:
    if kind == "known":
        return {"const": Term(part).name}
    return _open([*part, ["type", "string"]]) | {"minLength": 1}


def _content(*shape: Any) -> Schema:
    """At the top of a row's content, a string is Prolog text and null is no content."""
    match shape:
        case "known", text:
            value = Term(text).to_json()
            is_data = not isinstance(value, str | None) and Term.from_json(value) == text
            return {"const": value if is_data else text}
        case "text", text, holes:
            pieces = [re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", p) for p in text.split("_HOLE_")]
            patterns = [_TEXTS.get(_type(facts) or "", _terms(1)) for facts in holes]
            pattern = "".join(map(str.__add__, pieces, [*patterns, ""]))
            return _text(pattern, text.replace("_HOLE_", "_")) | {"type": "string"}
        case "open", facts if _type(facts) == "string":
            return _open(facts) | _text(_ATOM, "an atom")
        case "open", facts if _type(facts) is None:
            anything = {"type": ["string", "number", "boolean", "object", "array"]}
            return _open(facts) | anything | _text(_terms(2), "a term such as give(pen,2)")
    return _data(*shape)


def _text(pattern: str, example: str) -> Schema:
    return {"pattern": f"^{pattern}$", "description": f"A string is Prolog text: {example}"}


def _data(*shape: Any) -> Schema:
    match shape:
        case "known", text:
            return {"const": Term(text).to_json()}
        case "object", keys, shapes, exact:
            fields = {key: _data(*shape) for key, shape in zip(keys, shapes, strict=True)}
            closed = {"additionalProperties": False} if exact else {}
            return {"type": "object", "properties": fields, "required": keys, **closed}
        case "array", shapes:
            items = [_data(*shape) for shape in shapes]
            return {"type": "array", "prefixItems": items, "items": False, "minItems": len(items)}
    return _open(shape[1])


def _type(facts: list[Any]) -> str | None:
    """The narrowest type that is stated."""
    types = [value for keyword, value in facts if keyword == "type"]
    return min(types, key=lambda name: name == "number", default=None)


def _open(facts: list[Any]) -> Schema:
    kind = _type(facts)
    schema: Schema = {"type": "number" if kind == "float" else kind} if kind else {}
    for keyword, tightest in _TIGHTEST.items():
        if bounds := [value for name, value in facts if name == keyword]:
            schema[keyword] = tightest(bounds)
    if kind in ("number", "integer", "float"):
        if "minimum" not in schema:
            schema.setdefault("exclusiveMinimum", -_LARGEST)
        if "maximum" not in schema:
            schema.setdefault("exclusiveMaximum", _LARGEST)
    others = [Term(text).to_json() for keyword, text in facts if keyword == "not"]
    barred = [_one_of(others)] * bool(others) + [{"type": "integer"}] * (kind == "float")
    if barred:
        schema["not"] = barred[0] if len(barred) == 1 else {"anyOf": barred}
    return schema


def _values(schema: Schema) -> list[Any] | None:
    return [schema["const"]] if "const" in schema else schema.get("enum")


def _one_of(values: list[Any]) -> Schema:
    distinct = list({repr(value): value for value in values}.values())
    return {"const": distinct[0]} if len(distinct) == 1 else {"enum": distinct}


def _merged(one: Schema, other: Schema) -> Schema | None:
    """A schema of just what either admits, if they differ only in the values of one field."""
    if repr(one) == repr(other):  # True is not 1.
        return one
    if (first := _values(one)) and (second := _values(other)):
        return _one_of(first + second)
    ours, theirs = one.get("properties", {}), other.get("properties", {})
    if list(ours) != list(theirs) or one | {"properties": 0} != other | {"properties": 0}:
        return None
    keys = [key for key in ours if repr(ours[key]) != repr(theirs[key])]
    if len(keys) == 1 and (both := _merged(ours[keys[0]], theirs[keys[0]])):
        return one | {"properties": ours | {keys[0]: both}}
    return None
