"""Turns any result into plain data, or into text, that shows all that it holds."""

import collections
import json
import os
import re
import sys
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable  # noqa: F401

TEXT = (str, type(b"".decode()))
WHOLE = (int, type(2**64))
NOT_FINITE = {"nan": "<NaN>", "inf": "<Infinity>", "-inf": "<-Infinity>"}
# The key under which a value that is not plain data has the name of its class.
CLASS = "<class>"
# The key of the items of a container that has fields as well.
ITEMS = "<items>"
# The key of the list of a dict's own keys, where JSON's names would not tell 1 from "1".
KEYS = "<keys>"
UNCLEAR_NAME = r"(-?[0-9][-+.0-9e]*|true|false|null)$"
# Modules whose values say all that they are when they are printed.
WRITTEN_OUT = ("datetime", "decimal", "fractions", "ipaddress", "pathlib", "uuid")
HEAP_TYPE = 1 << 9
DEEPEST = 120


def as_json(value):
    # type: (object) -> str
    return json.dumps(_content(value, []))


def as_text(value):
    # type: (object) -> str
    """Like `str`, where that would show only a type and an address, or leave out the middle."""
    if "numpy" in sys.modules:
        sys.modules["numpy"].set_printoptions(threshold=sys.maxsize)
    if "pandas" in sys.modules:
        for option in ("max_rows", "max_columns", "max_colwidth"):
            sys.modules["pandas"].set_option("display." + option, None)
    text = str(value)
    shows_an_address = " at 0x" in text and not isinstance(value, TEXT)
    return json.dumps(_content(value, []), sort_keys=True) if shows_an_address else text


def _content(value, around):
    # type: (Any, list[int]) -> Any
    """Plain data that differs wherever two values do. `around` has the ids of its holders."""
    if value is None or isinstance(value, (bool, TEXT, WHOLE)):
        return value
    if isinstance(value, float):
        return NOT_FINITE.get(float.__repr__(value), value)
    if id(value) in around:
        return {CLASS: "cycle", "up": len(around) - around.index(id(value))}
    if len(around) > DEEPEST:
        sys.exit("judge: the result is nested too deeply to be compared")
    within = around + [id(value)]
    parts = _parts(value, lambda part: _content(part, within))
    is_container = isinstance(value, (list, tuple, dict, set, collections.deque))
    fields = _fields(value) if is_container and _is_students(type(value)) else {}
    if not fields:
        return parts
    named = {name: _content(field, within) for name, field in fields.items()}
    return dict(named, **{CLASS: type(value).__name__, ITEMS: parts})


def _is_students(kind):
    # type: (type) -> bool
    return kind.__module__ not in ("builtins", "__builtin__", "collections")


def _parts(value, content):
    # type: (Any, Callable[[Any], Any]) -> Any
    """The `content` of each part of a value that has parts."""
    kind = value.__class__
    if isinstance(value, (list, tuple)):
        return [content(item) for item in value]
    if isinstance(value, dict):
        return _mapping([(content(key), content(item)) for key, item in value.items()])
    if isinstance(value, (set, frozenset)):
        return {CLASS: "set", "items": sorted(map(content, value), key=_order)}
    if isinstance(value, (bytes, bytearray)):
        return {CLASS: "bytes", "items": list(bytearray(value))}
    library = kind.__module__.split(".")[0]
    if library == "pandas":
        return _pandas(value, content)
    if hasattr(value, "tolist"):
        return content(value.tolist())
    if library in WRITTEN_OUT or isinstance(value, complex) or hasattr(kind, "__members__"):
        shortest = value.normalize() if library == "decimal" else value
        return {CLASS: kind.__name__, "value": str(shortest)}
    if _is_pure_python(kind) or kind.__name__ == "SimpleNamespace":
        fields = {name: content(field) for name, field in _fields(value).items()}
        return dict(fields, **{CLASS: kind.__name__})
    if hasattr(value, "__next__") or hasattr(value, "next"):
        return {CLASS: "iterator", "items": [content(item) for item in value]}
    if hasattr(value, "keys") and hasattr(value, "__getitem__"):
        return content(dict(value))
    if hasattr(value, "__iter__") and not isinstance(value, type):
        return {CLASS: kind.__name__, "items": [content(item) for item in value]}
    sys.exit("judge: the result holds a " + kind.__name__ + ", which has no content to compare")


def _order(item):
    # type: (Any) -> tuple[int, Any]
    if isinstance(item, (WHOLE, float)):
        return (0, item)
    return (1, item) if isinstance(item, TEXT) else (2, json.dumps(item, sort_keys=True))


def _mapping(pairs):
    # type: (list[tuple[Any, Any]]) -> Any
    """A JSON object, unless that cannot tell the keys apart."""
    if not any(isinstance(key, (list, dict)) for key, _ in pairs):
        named = {key if isinstance(key, TEXT) else json.dumps(key): item for key, item in pairs}
        if len(named) == len(pairs):
            if "JUDGE_LISTS_KEYS" in os.environ and any(re.match(UNCLEAR_NAME, n) for n in named):
                named[KEYS] = sorted((key for key, _ in pairs), key=_order)
            return named
    return {CLASS: "dict", "items": sorted(map(list, pairs), key=lambda pair: _order(pair[0]))}


def _pandas(value, content):
    # type: (Any, Callable[[Any], Any]) -> Any
    pandas = sys.modules["pandas"]
    if isinstance(value, pandas.DataFrame):
        rows = list(value.itertuples(index=False, name=None))
        parts = {"columns": list(value.columns), "index": list(value.index), "values": rows}
        return dict(content(parts), **{CLASS: "DataFrame"})
    if isinstance(value, pandas.Series) and list(value.index) != list(range(len(value))):
        parts = {"index": list(value.index), "values": value.tolist()}
        return dict(content(parts), **{CLASS: "Series"})
    if hasattr(value, "tolist"):
        return content(value.tolist())
    if pandas.api.types.is_scalar(value):
        return {CLASS: type(value).__name__, "value": str(value)}
    sys.exit("judge: the result holds a " + type(value).__name__ + ", which cannot be compared")


def _is_pure_python(kind):
    # type: (Any) -> bool
    """Whether all of an instance's state is in its attributes, with none kept by code in C."""
    bases = [base for base in getattr(kind, "__mro__", []) if base is not object]
    has_attributes = not bases or any(
        "__dict__" in vars(base) or "__slots__" in vars(base) for base in bases
    )
    return kind is not object and has_attributes and all(b.__flags__ & HEAP_TYPE for b in bases)


def _fields(value):
    # type: (Any) -> dict[str, Any]
    fields = dict(getattr(value, "__dict__", {}))
    for base in getattr(value.__class__, "__mro__", []):
        for name, slot in vars(base).items():
            if isinstance(slot, types.MemberDescriptorType) and hasattr(value, name):
                fields[name] = getattr(value, name)
    fields.pop("__dict__", None)
    return fields
