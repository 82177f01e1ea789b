"""Files that a wheel carries inside the package, and a checkout keeps at its top."""

from pathlib import Path

_IN_WHEEL = Path(__file__).parent / "bundled"
_CHECKOUT = Path(__file__).parents[2]


def bundled(name: str) -> bytes:
    return ((_IN_WHEEL if _IN_WHEEL.is_dir() else _CHECKOUT) / name).read_bytes()
