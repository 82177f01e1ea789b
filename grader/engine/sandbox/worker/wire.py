"""Messages between the judge and a worker: length-prefixed JSON, with tags for arrays. Nothing is unpickled."""

from __future__ import annotations

import base64
import json
import numbers
import struct
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

import numpy as np

from .phrases import Phrase

MAX_MESSAGE_BYTES = 64 * 2**20
MAX_ITEMS = 200_000
_MAX_DEPTH = 12
_HEADER = struct.Struct("!I")
_DTYPES = {"f": "<f8", "i": "<i8", "u": "<i8", "b": "|b1"}


@dataclass(frozen=True)
class Opaque:
    """A value that is not data; only its description crosses."""

    description: str

    def __repr__(self) -> str:
        return self.description


@dataclass(frozen=True)
class Table:
    """A pandas DataFrame."""

    values: np.ndarray


@dataclass(frozen=True)
class Reference:
    """An argument that stands for one of the student's own functions."""

    address: str


def encode(value: Any, depth: int = 0) -> Any:
    if value is None or type(value) is float or isinstance(value, (bool, str)):
        return value
    if isinstance(value, np.ndarray):
        return _encode_array(value, depth)
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) < 2**63 else {"$": "opaque", "is": Phrase.HUGE_INTEGER.say()}
    if isinstance(value, numbers.Real) or type(value).__name__ == "Decimal":
        return float(value)
    if isinstance(value, Reference):
        return {"$": "reference", "is": value.address}
    if isinstance(value, Table) or type(value).__name__ == "DataFrame":
        return {"$": "table", "is": encode(np.asarray(value.values), depth)}
    if hasattr(value, "__array__") and not isinstance(value, (type, np.generic)):
        return _encode_array(np.asarray(value), depth)
    if depth < _MAX_DEPTH and isinstance(value, Iterable) and not isinstance(value, (bytes, type)):
        return _encode_collection(value, depth + 1)
    return {"$": "opaque", "is": Phrase.OBJECT.say(kind=type(value).__name__)}


def _encode_collection(value: Any, depth: int) -> Any:
    items = list(islice(value, MAX_ITEMS + 1))
    if len(items) > MAX_ITEMS:
        return {"$": "opaque", "is": Phrase.HUGE_COLLECTION.say(kind=type(value).__name__, count=MAX_ITEMS)}
    if isinstance(value, Mapping):
        return {"$": "dict", "is": {str(key): encode(value[key], depth) for key in items}}
    encoded = [encode(item, depth) for item in items]
    if isinstance(value, (set, frozenset)):
        return {"$": "set", "is": sorted(encoded, key=str)}
    return {"$": "tuple", "is": encoded} if isinstance(value, tuple) else encoded


def _encode_array(array: np.ndarray, depth: int) -> Any:
    if array.size > MAX_ITEMS:
        return {"$": "opaque", "is": Phrase.HUGE_ARRAY.say(shape=array.shape)}
    if array.dtype.kind not in _DTYPES:
        # NumPy wraps these whole, so whoever is given the array finds no numbers in it.
        if unread := next((type(item) for item in array.flat if _is_unread(item)), None):
            return {"$": "opaque", "is": Phrase.WRAPPED.say(kind=unread.__name__)}
        return encode(array.tolist(), depth + 1)
    data = base64.b64encode(np.asarray(array, _DTYPES[array.dtype.kind]).tobytes()).decode()
    tag = "matrix" if isinstance(array, np.matrix) else "array"
    return {"$": tag, "kind": array.dtype.kind, "shape": array.shape, "is": data}


def _is_unread(item: Any) -> bool:
    return isinstance(item, Iterable) and not hasattr(item, "__getitem__")


def decode(data: Any) -> Any:
    if isinstance(data, list):
        return [decode(item) for item in data]
    if not isinstance(data, dict):
        return data
    tag, content = data["$"], data["is"]
    if tag in ("array", "matrix"):
        array = np.frombuffer(base64.b64decode(content), _DTYPES[data["kind"]]).reshape(data["shape"]).copy()
        return array.view(np.matrix) if tag == "matrix" else array
    if tag == "dict":
        return {key: decode(item) for key, item in content.items()}
    if tag == "set":
        return {item if isinstance(item, (str, int, float)) else Opaque("...") for item in content}
    builders: dict[str, Any] = {"tuple": tuple, "table": Table, "reference": Reference, "opaque": Opaque}
    return builders[tag](decode(content))


def send(stream: IO[bytes], message: dict[str, Any]) -> None:
    body = json.dumps(message).encode()
    stream.write(_HEADER.pack(len(body)) + body)
    stream.flush()


def receive(stream: IO[bytes]) -> dict[str, Any]:
    """Raises EOFError when the other end has gone, and ValueError when it sends something else."""
    header = stream.read(_HEADER.size)
    if len(header) < _HEADER.size:
        raise EOFError
    (size,) = _HEADER.unpack(header)
    if size > MAX_MESSAGE_BYTES:
        raise ValueError("message too long")
    message = json.loads(stream.read(size))
    if not isinstance(message, dict):
        raise ValueError("not a message")
    return message
