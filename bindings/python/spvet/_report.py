"""Types for the command's JSON. `docs/command.md` describes its keys."""

import json
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar

Row = dict[str, Any]
T = TypeVar("T")


@dataclass(frozen=True)
class SourceLine:
    """A place in the shader's source, as the module's debug information gives it."""

    file: str
    line: int
    column: int
    text: str


@dataclass(frozen=True)
class Place:
    """A place in a module. The line of an instruction of a binary is its number, counted from 1."""

    instruction: int | None
    offset: int | None
    operand_word: int | None
    line: int | None
    column: int | None
    text: str | None
    source: SourceLine | None


@dataclass(frozen=True)
class Label(Place):
    """A further place that explains a diagnostic. In a pipeline, `path` and `name` say which module holds it."""

    message: str
    path: str | None
    name: str | None


@dataclass(frozen=True)
class Diagnostic(Place):
    """One finding."""

    severity: Literal["error", "warning"]
    rule: str
    message: str
    found: str | None
    related: list[int]
    labels: list[Label]
    notes: list[str]
    help: str | None
    specification: str
    vuids: list[str]


@dataclass(frozen=True)
class Member:
    """A feature that must be enabled, or a property that must have a value."""

    structure: str
    name: str
    value: str | None


@dataclass(frozen=True)
class Alternative:
    """One way to meet a need. A device must have all of its parts."""

    version: str
    extension: str | None
    member: Member | None


@dataclass(frozen=True)
class Need:
    """One thing that a module declares. Any one of the alternatives will do."""

    kind: str
    name: str
    alternatives: list[Alternative]


@dataclass(frozen=True)
class NeededFeature:
    """A use, and the ways in which a device can allow it. Each way lists what it takes together."""

    reason: str
    any_of: list[list[str]]
    depends_on_pipeline: bool
    only_with: str | None


@dataclass(frozen=True)
class NeededLimit:
    """A value that a limit of the device must reach. With `or_less`, a lower one offers more."""

    name: str
    value: int
    or_less: bool


@dataclass(frozen=True)
class EntryPointUsage:
    """What one entry point needs, besides what its whole module does."""

    name: str
    model: str
    features: list[NeededFeature]
    limits: list[NeededLimit]


@dataclass(frozen=True)
class Requirements:
    """What a module needs from a Vulkan device. `docs/devices.md` describes the keys."""

    lowest_version: str
    needs: list[Need]
    features: list[NeededFeature]
    limits: list[NeededLimit]
    entry_points: list[EntryPointUsage]


@dataclass(frozen=True)
class Report:
    """All that spvet says of one module. `str()` gives the command's text, which is empty for a clean module."""

    path: str
    name: str | None
    valid: bool
    diagnostics: list[Diagnostic]
    omitted_errors: int
    omitted_warnings: int
    requirements: Requirements | None
    json: str = field(repr=False)
    """The line that `spvet --format json` prints."""
    _text: str = field(repr=False)

    @property
    def errors(self) -> list[Diagnostic]:
        return [found for found in self.diagnostics if found.severity == "error"]

    @property
    def warnings(self) -> list[Diagnostic]:
        return [found for found in self.diagnostics if found.severity == "warning"]

    def __bool__(self) -> bool:
        """Whether the module is valid, so that `assert spvet.validate(…)` means what it says."""
        return self.valid

    def __str__(self) -> str:
        return self._text


# The type of the object, or of each item of the list, under a key.
_NESTED: dict[str, type] = {
    "diagnostics": Diagnostic,
    "labels": Label,
    "source": SourceLine,
    "requirements": Requirements,
    "needs": Need,
    "alternatives": Alternative,
    "member": Member,
    "features": NeededFeature,
    "limits": NeededLimit,
    "entry_points": EntryPointUsage,
}


def parse_report(line: str, text: str) -> Report:
    return _build(Report, json.loads(line) | {"json": line, "_text": text})


def _build(kind: type[T], row: Row) -> T:
    names = (each.name for each in fields(kind))  # type: ignore[arg-type]
    return kind(**{name: _convert(name, row.get(name)) for name in names})


def _convert(key: str, value: Any) -> Any:
    if key not in _NESTED or value is None:
        return value
    return [_build(_NESTED[key], item) for item in value] if isinstance(value, list) else _build(_NESTED[key], value)
