"""Runs clang-tidy on the sources in compile_commands.json, whose nvcc command lines clang cannot read as they are."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def toolkit_root() -> Path:
    """Asks nvcc, since the one on PATH may be a wrapper script outside the toolkit."""
    plan = subprocess.check_output(
        ["nvcc", "--dryrun", "-E", "-x", "cu", os.devnull], stderr=subprocess.STDOUT, text=True
    )
    return Path(re.findall(r"^#\$ TOP=(.*)", plan, re.MULTILINE)[0]).resolve()


TOOLKIT = toolkit_root()


def preprocessor_flags(command: str) -> list[str]:
    words = shlex.split(re.sub(r"-isystem[= ]", "-isystem", command))
    return [word for word in words if word.startswith(("-D", "-I", "-isystem", "-std="))]


def toolchain_flags() -> list[str]:
    """Makes a clang from anywhere use the system's C++ library and the toolkit's headers."""
    libgcc = subprocess.check_output(["g++", "-print-libgcc-file-name"], text=True).strip()
    machine = subprocess.check_output(["g++", "-dumpmachine"], text=True).strip()
    return [
        f"--target={machine}",
        "--sysroot=/",
        f"--gcc-install-dir={Path(libgcc).parent}",
        f"-isystem{TOOLKIT}/include/cccl",
        f"-isystem{TOOLKIT}/include",
    ]


def sources_in(builds: list[Path]) -> dict[str, list[str]]:
    """Each of this project's sources, with the flags of the first command that compiles it."""
    sources: dict[str, list[str]] = {}
    for build in builds:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            if not re.search(r"/(_deps|site-packages)/", entry["file"]):
                sources.setdefault(entry["file"], preprocessor_flags(entry["command"]))
    return sources


def is_clean(program: str, source: str, flags: list[str]) -> bool:
    if source.endswith(".cu"):
        flags = [*flags, "-xcuda", "--cuda-host-only", f"--cuda-path={TOOLKIT}", "-Wno-unknown-cuda-version"]
    command = [program, "--quiet", f"--config-file={ROOT}/.clang-tidy", source, "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", type=Path, help="configured build folders")
    parser.add_argument("--program", default="clang-tidy", help="clang-tidy 22 or newer")
    parser.add_argument("--only", default="", metavar="REGEX", help="check only the paths that match")
    parser.add_argument("--jobs", default=os.cpu_count(), type=int)
    options = parser.parse_args()

    common = toolchain_flags()
    sources = {path: flags for path, flags in sources_in(options.builds).items() if re.search(options.only, path)}
    with ThreadPoolExecutor(options.jobs) as pool:
        clean = list(pool.map(lambda path: is_clean(options.program, path, sources[path] + common), sources))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} files clean")
    return 0 if clean and all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
