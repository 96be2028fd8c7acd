"""Runs clang-tidy on source files, in batches, since reading their headers takes most of its time.

Usage: tidy.py FILE ...    scripts/lint installs what it needs.
"""

import os
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BATCHES = ROOT / "build/tidy"
RMM = ROOT / "build/downloads/rmm"
FILES_IN_A_BATCH = 16

Flags = tuple[str, ...]


@cache
def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def system_folders(*folders: Path | str) -> Flags:
    return tuple(f"-isystem{folder}" for folder in folders)


def flags_for(file: Path) -> Flags:
    """Those of the back end that the file belongs to, or else of CUDA."""
    toolkit = Path(os.environ["CUDACXX"]).resolve().parents[1]
    flags: Flags = ("-std=c++17", "-Wall", "-Wextra")
    flags += tuple(f"-I{folder}" for folder in ("include", "src", "test", "bench", "examples"))
    if file.parent.match("user/neighbours"):
        own = RMM / "librmm/include"
        flags += system_folders(own / "rapids", own, RMM / "rapids_logger/include")
    flags += system_folders(toolkit / "include/cccl", toolkit / "include")
    flags += system_folders(*output_of("mpicxx", "--showme:incdirs").split())
    if re.search("[/_]host", file.as_posix()):
        flags += ("-DLANEWISE_BACKEND_HOST", "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP")
        # The folder is for the compiler's omp.h.
        flags += ("-fopenmp", "-idirafter", output_of("c++", "-print-file-name=include"))
    elif file.suffix == ".cu":
        flags += ("-xcuda", f"--cuda-path={toolkit}", "--cuda-host-only", "--cuda-gpu-arch=sm_90")
        flags += ("-Wno-unknown-cuda-version",)
    return flags


def company_of(file: Path) -> str:
    """Files of one company keep their private names apart."""
    if file.parts[0] == "src":
        return "library"
    if re.search(r"^BOOST_\w+_TEST_SUITE\(", file.read_text(), re.MULTILINE):
        return file.parent.name if file.parent.name in ("mpi", "guarantees") else "suites"
    is_benchmark = file.parts[0] == "bench" and file.parent.name not in ("compile_time", "ranks")
    return "benchmark" if is_benchmark else str(file)


def place_in(files: list[Path], line: int) -> str:
    """Where a line of their batch comes from."""
    for file in files:
        length = len(file.read_text().splitlines())
        if line <= length:
            break
        line -= length
    return f"{file}:{line}"


def is_clean(files: list[Path], flags: Flags) -> bool:
    # They are joined and not included, since some checks look at the main file alone.
    source = files[0]
    if len(files) > 1:
        source = BATCHES / "_".join(files[0].parts)
        source.write_text("".join(file.read_text() for file in files))
    command = ["clang-tidy-22", "--quiet", str(source), "--", *flags, f"-iquote{files[0].parent}"]
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    found = re.sub(r"(?m)^.* generated.*\.\n", "", run.stdout)
    in_batch = rf"{re.escape(str(source.resolve()))}:(\d+)"
    print(re.sub(in_batch, lambda match: place_in(files, int(match[1])), found), end="", flush=True)
    return run.returncode == 0


def main(files: list[Path]) -> int:
    BATCHES.mkdir(parents=True, exist_ok=True)
    groups: dict[tuple[str, Flags], list[Path]] = defaultdict(list)
    for file in files:
        groups[company_of(file), flags_for(file)].append(file)
    batches = [
        (group[first : first + FILES_IN_A_BATCH], flags)
        for (_, flags), group in groups.items()
        for first in range(0, len(group), FILES_IN_A_BATCH)
    ]
    batches.sort(key=lambda batch: -len(batch[0]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(lambda batch: is_clean(*batch), batches))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]))
