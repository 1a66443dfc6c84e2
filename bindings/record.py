"""Records what the command says of the project's cases, which each package must then say too.

Usage: record.py SPVET SPIRV_AS FOLDER. It writes the modules and `recorded.json` to FOLDER.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent / "tests"

Options = dict[str, list[str]]


def options_of(case: Path) -> Options:
    """Those in its header; `docs/extending.md` describes that."""
    header = dict(re.findall(r"^; (env|flags): *(.+)", case.read_text(errors="replace"), re.MULTILINE))
    options = {"target-env": [header["env"].strip()]} if "env" in header else {}
    for name, value in re.findall(r"--([\w-]+)(?:[= ]([^-\s]\S*))?", header.get("flags", "")):
        options.setdefault(name, []).append(value or "true")
    return options


def record(spvet: str, path: Path, options: Options, device: Path | None = None) -> dict[str, object]:
    flags = [
        f"--{name}" if value == "true" else f"--{name}={value}" for name, values in options.items() for value in values
    ]
    if device:
        flags += ["--device", str(device), "--profile", "high", "--requirements"]

    def printed(form: str) -> str:
        command = [spvet, "--no-config", "--color=never", f"--format={form}", *flags, str(path)]
        run = subprocess.run(command, capture_output=True, check=False)
        assert run.returncode in (0, 1), run
        return (run.stdout + run.stderr).decode()

    given = {
        "path": str(path),
        "pipeline": "pipeline" in options,
        "options": {name: values for name, values in options.items() if name != "pipeline"},
        "device": device and str(device),
        "profile": device and "high",
    }
    return given | {"json": json.loads(printed("json")), "text": printed("human")}


def main(spvet: str, assembler: str, folder: Path) -> None:
    """Each case is taken as text, and then as a binary with a device, if `spirv-as` assembles it."""
    shutil.copytree(TESTS / "cases", folder)
    device = Path(shutil.copy(TESTS / "profiles.json", folder))
    rows = []
    for case in sorted(folder.glob("*/*.spvasm")):
        options, binary = options_of(case), case.with_suffix(".spv")
        rows.append(record(spvet, case, options))
        assemble = [assembler, "--target-env", *options.get("target-env", ["spv1.6"]), str(case), "-o", str(binary)]
        if subprocess.run(assemble, capture_output=True, check=False).returncode == 0:
            rows.append(record(spvet, binary, options, device))
    (folder / "recorded.json").write_text(json.dumps(rows))
    print(f"recorded the command on {len(rows)} modules")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]).resolve())
