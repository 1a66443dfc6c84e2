from collections.abc import Sequence
from pathlib import Path
from typing import final

VERSION: str

@final
class Device:
    def __new__(cls, json: bytes, profile: str | None, beside: Sequence[Path]) -> Device: ...
    @property
    def name(self) -> str: ...

@final
class Checker:
    def __new__(
        cls, options: Sequence[tuple[str, str]], device: Device | None, lists_requirements: bool
    ) -> Checker: ...
    def check(self, path: str, bytes: bytes) -> tuple[str, str]: ...
    def check_file(self, path: str, bytes: bytes) -> list[tuple[str, str]]: ...
    def check_pipeline(self, files: Sequence[tuple[str, bytes]], entries: Sequence[str]) -> list[tuple[str, str]]: ...
