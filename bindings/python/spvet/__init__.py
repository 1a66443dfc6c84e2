"""A SPIR-V validator that reports every error at once.

>>> import spvet
>>> report = spvet.validate("OpCapability Shaderr", target_env="vulkan1.3")
>>> report.valid, report.diagnostics[0].rule
(False, 'assembly-syntax')
"""

from collections.abc import Iterable, Mapping, Sequence

from ._arguments import Data, Device, OptionValue, make_checker, read_module, read_stages
from ._native import VERSION
from ._report import (
    Alternative,
    Diagnostic,
    EntryPointUsage,
    Label,
    Member,
    Need,
    NeededFeature,
    NeededLimit,
    Place,
    Report,
    Requirements,
    SourceLine,
    parse_report,
)

__version__ = VERSION
__all__ = [
    "Alternative",
    "Data",
    "Device",
    "Diagnostic",
    "EntryPointUsage",
    "Label",
    "Member",
    "Need",
    "NeededFeature",
    "NeededLimit",
    "OptionValue",
    "Place",
    "Report",
    "Requirements",
    "SourceLine",
    "validate",
    "validate_all",
    "validate_pipeline",
]


def validate(
    data: Data,
    target_env: str | None = None,
    *,
    path: str | None = None,
    device: Device | Data | None = None,
    profile: str | None = None,
    requirements: bool = False,
    **options: OptionValue,
) -> Report:
    """Checks one module, without holding the GIL.

    Args:
        data: A binary in any buffer; assembly, hexadecimal text or a C header; or a path. A string is a path only if
            it is one line that ends in `.spv`, `.spirv` or `.spvasm`.
        target_env: The environment whose rules apply, such as `vulkan1.3`. Without it or a device, only the rules
            of SPIR-V itself do.
        path: The module's name in the report.
        device: Also report what this device lacks.
        profile: Chooses one profile of a device file that has several.
        requirements: Also list what the module needs from a device.
        options: The flags of `spvet --help`, with `_` for `-`: `scalar_block_layout=True`, `allow=["dominance"]`,
            `spec_const={0: 64}`.

    Raises:
        ValueError: An option or the device is wrong. An invalid module raises nothing.
        OSError: A path cannot be read.
    """
    checker = make_checker({"target_env": target_env, **options}, device, profile, requirements)
    return parse_report(*checker.check(*read_module(data, path)))


def validate_all(
    data: Data,
    target_env: str | None = None,
    *,
    path: str | None = None,
    device: Device | Data | None = None,
    profile: str | None = None,
    requirements: bool = False,
    **options: OptionValue,
) -> list[Report]:
    """Like `validate`, for a file that may hold several modules, as a C header does. Gives a report for each."""
    checker = make_checker({"target_env": target_env, **options}, device, profile, requirements)
    return [parse_report(*printed) for printed in checker.check_file(*read_module(data, path))]


def validate_pipeline(
    stages: Iterable[Data] | Mapping[str, Data],
    target_env: str | None = None,
    *,
    entry: str | Sequence[str] = (),
    device: Device | Data | None = None,
    profile: str | None = None,
    requirements: bool = False,
    **options: OptionValue,
) -> list[Report]:
    """Checks modules by themselves and as the stages of one pipeline. Gives a report for each, in order.

    The keys of a dictionary name the modules. `entry` picks among several entry points for a stage. The other
    arguments are those of `validate`. It also raises `ValueError` if the modules cannot form a pipeline.
    """
    checker = make_checker({"target_env": target_env, **options}, device, profile, requirements)
    entries = [entry] if isinstance(entry, str) else entry
    return [parse_report(*printed) for printed in checker.check_pipeline(read_stages(stages), entries)]
