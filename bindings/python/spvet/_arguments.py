"""Turns Python's values into the files, devices and options that the validator takes."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, Union

from . import _native

if TYPE_CHECKING:
    from typing_extensions import Buffer

Data: TypeAlias = Union["Buffer", str, "os.PathLike[str]"]
OptionValue: TypeAlias = bool | int | str | Iterable[str] | Mapping[int, bool | int | float | str] | None

_MODULE_ENDINGS = (".spv", ".spirv", ".spvasm")


def read_module(data: Data, name: str | None) -> tuple[str, bytes]:
    """The name of a module in reports, and its content."""
    path, content = _read(data, _MODULE_ENDINGS)
    return name or path or "<input>", content


def read_stages(stages: Iterable[Data] | Mapping[str, Data]) -> list[tuple[str, bytes]]:
    if isinstance(stages, str | bytes | os.PathLike):
        raise TypeError("the stages must be a list or a dictionary of modules")
    if isinstance(stages, Mapping):
        return [read_module(data, name) for name, data in stages.items()]
    files = (_read(data, _MODULE_ENDINGS) for data in stages)
    return [(path or f"<input {number}>", content) for number, (path, content) in enumerate(files, 1)]


def _read(data: Data, endings: tuple[str, ...]) -> tuple[str | None, bytes]:
    """A string is the content itself, unless it is one line with the ending of a file's name."""
    if isinstance(data, str) and ("\n" in data or not data.lower().endswith(endings)):
        return None, data.encode(errors="replace")
    if isinstance(data, str | os.PathLike):
        return os.fspath(data), Path(data).read_bytes()
    # A copy of any other buffer, since another thread may write to that once the GIL is released.
    return None, data if isinstance(data, bytes) else memoryview(data).tobytes()


class Device:
    """A Vulkan device, loaded once for many modules.

    `data` is a Vulkan Profiles file, as `vulkaninfo --json` writes it: its path or its content. `profile` chooses one
    where it has several. With a path, a profile's parents are also found in the files beside it.

    Raises `ValueError` if the file describes no device.
    """

    def __init__(self, data: Data, profile: str | None = None) -> None:
        path, content = _read(data, (".json",))
        beside = [] if path is None else sorted(Path(path).parent.glob("*.[jJ][sS][oO][nN]"))
        self._loaded = _native.Device(content, profile, [file for file in beside if file.is_file()])

    @property
    def name(self) -> str:
        """The name of its profile."""
        return self._loaded.name

    def __repr__(self) -> str:
        return f"<spvet.Device {self.name!r}>"


def make_checker(
    options: Mapping[str, OptionValue], device: Device | Data | None, profile: str | None, requirements: bool
) -> _native.Checker:
    flags = [(name.replace("_", "-"), text) for name, value in options.items() for text in _texts(value)]
    if device is not None and not isinstance(device, Device):
        device = Device(device, profile)
    elif profile is not None:
        raise ValueError("`profile` needs a `device` file to come from")
    return _native.Checker(flags, device._loaded if device else None, requirements)


def _texts(value: OptionValue) -> Iterator[str]:
    """The values that a flag would be given, one for each time."""
    if isinstance(value, Mapping):
        yield from (f"{key}={_text(item)}" for key, item in value.items())
    elif isinstance(value, Iterable) and not isinstance(value, str):
        yield from map(_text, value)
    elif value is not None:
        yield _text(value)


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
