"""Runs the versions of a benchmark side by side."""
import argparse
import json
import os
import shlex
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from .programs import Failure, file_name, output_of

# PoCL 3 reads the first of these, and later versions the second.
THREAD_LIMITS = ["POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT", "OMP_NUM_THREADS"]
CACHES = ["XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "ACCCLUSTER_CACHE"]

Result = dict[str, Any]


class Case(NamedTuple):
    ranks: int
    version: str = "ours"  # or a rival, or "chunk" and a value of ACCCLUSTER_PIPELINE


class Series(NamedTuple):
    case: Case
    runs: list[Result]
    cold_seconds: float | None  # of a whole run with empty caches
    lines: int


def environment_for(case: Case, folder: Path, options: argparse.Namespace) -> dict[str, str]:
    environment = dict(os.environ, ACCCLUSTER_SPLIT=options.split)
    libraries = [str(folder), os.environ.get("LD_LIBRARY_PATH")]
    environment["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, libraries))
    if options.scaling:
        environment["ACC_DEVICE_TYPE"] = "cpu"
    if options.scaling or options.threads:
        environment |= dict.fromkeys(THREAD_LIMITS, str(options.threads or 1))
    if case.version == "gcc":
        # Without this, it would quietly run on the host if it found no GPU.
        environment["ACC_DEVICE_TYPE"] = "nvidia"
    if case.version.startswith("chunk "):
        environment["ACCCLUSTER_PIPELINE"] = case.version.split()[1]
    return environment


def run_once(benchmark: list[str], case: Case, folder: Path, options: argparse.Namespace,
             settings: dict[str, str]) -> Result:
    command = [str(folder / file_name(benchmark[0], case.version)), *benchmark[1:]]
    if case.ranks > 1 or case.version == "peer":
        command = [word.replace("{ranks}", str(case.ranks)) for word in options.launcher] + command
    start = time.monotonic()
    output = output_of(command, environment_for(case, folder, options) | settings)
    lines = [line for line in output.splitlines() if line[:1] == "{"]
    if len(lines) != 1:
        raise Failure(f"{shlex.join(command)} printed {len(lines)} results, not one; "
                      "is the launcher from the MPI that the runtime was built with?")
    return dict(json.loads(lines[0]), **case._asdict(), peer=case.version == "peer",
                whole_seconds=time.monotonic() - start)


def measure(benchmark: list[str], cases: list[Case], folder: Path,
            options: argparse.Namespace) -> list[Series]:
    """The cases take turns, in alternating order, so that a drift in speed favours none."""
    lines = json.loads((folder / "lines.json").read_text())
    with tempfile.TemporaryDirectory() as cache:
        settings = dict.fromkeys(CACHES, cache) if options.report else {}
        series = [Series(case, [],
                         run_once(benchmark, case, folder, options, settings)["whole_seconds"]
                         if options.report else None,
                         lines.get(file_name(benchmark[0], case.version), 0)) for case in cases]
        for turn in range(options.repeat):
            for one in reversed(series) if turn % 2 else series:
                one.runs.append(run_once(benchmark, one.case, folder, options, settings))
    return series
