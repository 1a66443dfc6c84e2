"""Tests of the installed wheel. `bindings/check` runs them outside the checkout, beside `cases/` and `shaders/`."""

import array
import importlib.metadata
import json
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import pytest

import spvet

VALID = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n"
DOUBLE = VALID + "%double = OpTypeFloat 64\n"
WORDS = array.array("I", [0x07230203, 0x10000, 0, 1, 0, 0x20011, 1, 0x20011, 5, 0x3000E, 0, 1])
FRAGMENT = """; Version: 1.0
OpCapability Shader
OpCapability Float64
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main"
OpExecutionMode %main OriginUpperLeft
%void = OpTypeVoid
%action = OpTypeFunction %void
%main = OpFunction %void None %action
%entry = OpLabel
OpReturn
OpFunctionEnd
"""
COMMAND = Path(sys.executable).with_name("spvet")


def profile_file(name: str, parents: list[str], has_float64: bool = False) -> str:
    block = {"features": {"VkPhysicalDeviceFeatures": {"shaderFloat64": True}}} if has_float64 else {}
    profile = {"api-version": "1.1.0", "capabilities": ["own"], "profiles": parents}
    return json.dumps({"capabilities": {"own": block}, "profiles": {name: profile}})


def test_reports_are_those_of_the_command() -> None:
    cases = json.loads(Path("cases/recorded.json").read_text())
    assert any(case["device"] for case in cases)
    for case in cases:
        options = {name.replace("-", "_"): values for name, values in case["options"].items()}
        options |= {"device": case["device"], "profile": case["profile"], "requirements": bool(case["device"])}
        if case["pipeline"]:
            [report] = spvet.validate_pipeline([case["path"]], **options)
        else:
            report = spvet.validate(case["path"], **options)
        assert json.loads(report.json) == case["json"]
        assert str(report) == case["text"]


def test_a_report_is_typed() -> None:
    report = spvet.validate(DOUBLE + "%two = OpConstant %double 2\n%x = OpUndef %two", path="a.spvasm")
    assert (report.path, report.valid, bool(report), report.warnings) == ("a.spvasm", False, False, [])
    assert (report.errors[0].line, report.errors[0].text) == (4, "%double = OpTypeFloat 64")
    assert report.errors[1].labels[0].line == 5
    assert "--> a.spvasm:4:" in str(report)


@pytest.mark.parametrize("data", [WORDS, WORDS.tobytes(), bytearray(WORDS), memoryview(WORDS), VALID, VALID.encode()])
def test_a_module_may_be_any_buffer_or_text(data: spvet.Data) -> None:
    assert spvet.validate(data).valid


def test_a_module_may_be_a_path(tmp_path: Path) -> None:
    path = tmp_path / "a.SPV"
    path.write_bytes(WORDS.tobytes())
    assert spvet.validate(path) == spvet.validate(str(path))
    assert (spvet.validate(path).valid, spvet.validate(path).path) == (True, str(path))
    assert spvet.validate(VALID + "; from a.spv").valid
    with pytest.raises(FileNotFoundError):
        spvet.validate("missing.spv")


@pytest.mark.parametrize("data", [b"", b"\x03\x02\x23\x07\x00", "", "Op\ud800", WORDS[:-1]])
def test_an_invalid_module_raises_nothing(data: spvet.Data) -> None:
    assert spvet.validate(data).errors


@pytest.mark.parametrize("data", [None, 12, [1, 2]])
def test_what_is_no_data_raises(data: Any) -> None:
    with pytest.raises(TypeError):
        spvet.validate(data)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"target_env": "vulkan1.33"}, "did you mean `vulkan1.3`"),
        ({"scalar_layout": True}, "did you mean `scalar-block-layout`"),
        ({"error_limit": -1}, "expected a number"),
        ({"allow": ["no-such-rule"]}, "no-such-rule"),
        ({"spec_const": {0: "many"}}, "0=many"),
        ({"profile": "phone"}, "needs a `device`"),
        ({"device": "{}"}, "not a Vulkan Profiles file"),
    ],
)
def test_a_wrong_option_raises(options: dict[str, Any], cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        spvet.validate(VALID, **options)


def test_options_take_native_values() -> None:
    rule = spvet.validate(DOUBLE).errors[0].rule
    assert spvet.validate(DOUBLE, warn=[rule], strict=False, error_limit=None).warnings[0].rule == rule
    sized = VALID + (
        "OpDecorate %length SpecId 0\n%int = OpTypeInt 32 1\n"
        "%length = OpSpecConstant %int 1\n%array = OpTypeArray %int %length"
    )
    assert [spvet.validate(sized, spec_const={0: length}).valid for length in (4, 0)] == [True, False]


def test_a_header_gives_a_report_for_each_array() -> None:
    header = "".join(f"uint32_t {name}[] = {{{', '.join(map(hex, WORDS))}}};\n" for name in ("vert", "frag"))
    assert [(each.name, each.valid) for each in spvet.validate_all(header)] == [("vert", True), ("frag", True)]


def test_a_device_finds_its_parents_beside_it(tmp_path: Path) -> None:
    (tmp_path / "desktop.json").write_text(profile_file("desktop", [], has_float64=True), encoding="utf-16")
    (tmp_path / "laptop.json").write_text(profile_file("laptop", ["desktop"]))
    assert spvet.Device(tmp_path / "laptop.json").name == "laptop"
    assert spvet.validate(FRAGMENT, device=spvet.Device(tmp_path / "laptop.json")).valid
    assert "shaderFloat64" in str(spvet.validate(FRAGMENT, device=profile_file("phone", [])))


def test_stages_are_checked_together() -> None:
    vertex, fragment = Path("shaders/fog.vert.spvasm"), Path("shaders/fog.frag.spvasm")
    reports = spvet.validate_pipeline({"v": vertex, "f": fragment}, "vulkan1.3")
    assert [(report.path, report.valid) for report in reports] == [("v", True), ("f", False)]
    assert "v" in [label.path for label in reports[1].errors[0].labels]
    with pytest.raises(ValueError, match="<input 2>"):
        spvet.validate_pipeline([vertex, vertex.read_text()], "vulkan1.3")


def test_requirements_are_listed() -> None:
    requirements = spvet.validate(FRAGMENT, requirements=True).requirements
    assert requirements is not None
    assert requirements.lowest_version == "1.0"
    assert [(entry.name, entry.model) for entry in requirements.entry_points] == [("main", "Fragment")]
    assert requirements.needs[0].alternatives[0].member == spvet.Member(
        "VkPhysicalDeviceFeatures", "shaderFloat64", None
    )


def test_other_threads_run_during_a_check() -> None:
    has_run = threading.Event()
    seen: list[bool] = []

    def check_until_the_other_has_run() -> None:
        seen.append(any(spvet.validate(FRAGMENT) and has_run.is_set() for _ in range(100_000)))

    # Python itself then takes the GIL from no thread.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    thread = threading.Thread(target=check_until_the_other_has_run)
    thread.start()
    has_run.set()
    thread.join()
    sys.setswitchinterval(interval)
    assert seen == [True]


def test_the_command_is_installed_and_of_the_same_version() -> None:
    run = subprocess.run([COMMAND, "--format=json"], input=DOUBLE, capture_output=True, text=True, check=False)
    assert (run.returncode, json.loads(run.stdout)) == (1, json.loads(spvet.validate(DOUBLE, path="-").json))
    version = subprocess.check_output([COMMAND, "--version"], text=True).split()[1]
    assert version == spvet.__version__ == importlib.metadata.version("spvet")
