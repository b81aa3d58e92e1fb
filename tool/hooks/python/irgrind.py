"""Marks what irgrind should count. Does nothing outside Valgrind.

Under the MIT licence of irgrind.h, whose macros these functions match.
"""

from __future__ import annotations

import ctypes
import os

__all__ = ["dump", "region", "scope", "start", "stop", "zero"]

_START, _STOP, _ZERO, _DUMP, _SCOPE_BEGIN, _SCOPE_END = range(0x49520000, 0x49520006)

# A PyDLL keeps the interpreter's lock, so a request never lets another thread in.
_library = ctypes.PyDLL(os.path.join(os.path.dirname(os.path.dirname(__file__)), "requests.so"))
_request = _library.irgrind_request
_request.restype = None


def _encode(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"a name for irgrind cannot hold a NUL: {text!r}")
    return text.encode(errors="surrogateescape")


def start() -> None:
    """Begins a region in this thread, and in the threads and processes that it starts."""
    _request(_START, None)


def stop() -> None:
    """Stops counting in this thread."""
    _request(_STOP, None)


def zero() -> None:
    """Forgets the counts since the last dump."""
    _request(_ZERO, None)


def dump(label: str) -> None:
    """Writes the counts since the last dump as a part with that name, and forgets them."""
    _request(_DUMP, _encode(label))


class region:
    """Counts a `with` block, and then dumps it if it has a label. Regions do not nest."""

    def __init__(self, label: str | None = None) -> None:
        self._label = None if label is None else _encode(label)

    def __enter__(self) -> None:
        _request(_START, None)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        _request(_STOP, None)
        if self._label is not None:
            _request(_DUMP, self._label)


class scope:
    """Names a `with` block, inside this thread's current scope."""

    def __init__(self, name: str) -> None:
        self._name = _encode(name)

    def __enter__(self) -> None:
        _request(_SCOPE_BEGIN, self._name)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        _request(_SCOPE_END, None)
