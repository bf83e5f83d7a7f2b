"""Asserts that a program prints what its serial build prints, with its kernels on a device.

    // RUN: %same %s %t [--ranks 1,3] [--args 'ARGUMENTS'] [-- COMPILER FLAGS AND MORE SOURCES]
    // STATS: bytes.to_device == 800
    // STATS-3: kernels[0].iterations == [11, 11, 10]

It builds %t.serial with clang-22 and %t with acc-cc, at -O2 unless a flag says otherwise. It runs
%t with ACCCLUSTER_SPLIT=always on each rank count (by default 1, 2 and 3), without a launcher on
one. Decimals must agree to a relative 1e-7, and all other text exactly.

The last rank count runs once more under Oclgrind, with a GPU's schedules and tiles, and must give
no report of a race, a bad access or a misused call. --no-oclgrind skips that, for a large problem.

STATS lines in the source are claims about the statistics of every run, and STATS-N lines about the
run on N ranks; stats.py gives their syntax. A run leaves its statistics in %t.N.json. The output of
the last run goes to stdout, for FileCheck.
"""
import argparse
import difflib
import math
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import stats

DECIMAL = re.compile(r"(-?\d+\.\d+(?:[eE][-+]?\d+)?)")
OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
STATS_LINE = re.compile(r"^\s*// STATS(?:-(\d+))?: (.*)$", re.MULTILINE)


def output_of(command: list[str], **environment: str) -> str:
    result = subprocess.run(command, env=os.environ | environment, text=True,
                            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    if result.returncode:
        sys.exit(f"{result.stdout}{shlex.join(command)} exited with {result.returncode}")
    return result.stdout


def agree(expected: str, actual: str) -> bool:
    # Splitting on a group leaves the text at even positions and the decimals at odd ones.
    left, right = DECIMAL.split(expected), DECIMAL.split(actual)
    return left[::2] == right[::2] and all(
        math.isclose(float(a), float(b), rel_tol=1e-7) for a, b in zip(left[1::2], right[1::2]))


def run_and_compare(command: list[str], ranks: int, expected: str, **environment: str) -> str:
    launcher = [*shlex.split(os.environ["MPIEXEC"]), "-n", str(ranks)] if ranks > 1 else []
    actual = output_of([*launcher, *command], ACCCLUSTER_SPLIT="always", **environment)
    if not agree(expected, actual):
        sys.exit("\n".join(difflib.unified_diff(expected.split("\n"), actual.split("\n"), "serial",
                                                f"{command[0]} on {ranks} rank(s)", lineterm="")))
    return actual


def check_run(program: str, arguments: list[str], ranks: int, expected: str,
              claims: list[str]) -> str:
    statistics = Path(f"{program}.{ranks}.json")
    statistics.unlink(missing_ok=True)
    actual = run_and_compare([program, *arguments], ranks, expected,
                             ACCCLUSTER_STATS=str(statistics))
    stats.require(statistics, [f"ranks.length == {ranks}", 'kernels[*].on == "device"', *claims])
    return actual


def check_under_oclgrind(program: str, arguments: list[str], ranks: int, expected: str) -> None:
    log = Path(f"{program}.oclgrind")
    log.write_text("")
    # As a driver, not through its wrapper: a preloaded library is not yet initialised when the
    # other ranks start work. It gives wrong values for some of its own optimiser's idioms.
    # Appending keeps each rank's reports.
    try:
        run_and_compare(["sh", "-c", 'exec "$@" 2>>"$0"', str(log), program, *arguments], ranks,
                        expected, OCL_ICD_VENDORS=OCLGRIND, OCLGRIND_DATA_RACES="1",
                        OCLGRIND_CHECK_API="1", OCLGRIND_BUILD_OPTIONS="-cl-opt-disable",
                        OCLGRIND_MAX_ERRORS="3", ACCCLUSTER_SCHEDULE="gpu",
                        ACCCLUSTER_SPECIALISE="always", ACCCLUSTER_PRINT_BUFFER="256K")
    finally:
        if log.read_text():
            sys.exit(log.read_text()[:4000])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source")
    parser.add_argument("program")
    parser.add_argument("--ranks", default="1,2,3")
    parser.add_argument("--args", type=shlex.split, default=[])
    parser.add_argument("--no-oclgrind", action="store_true")
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:end])
    claims = STATS_LINE.findall(Path(options.source).read_text())

    serial = f"{options.program}.serial"
    flags = ["-O2", options.source, *sys.argv[end + 1:], "-lm"]
    output_of(["clang-22", "-w", *flags, "-o", serial])
    output_of(["acc-cc", *flags, "-o", options.program])
    expected = output_of([serial, *options.args])
    if not expected:
        sys.exit("the program prints nothing, so there is nothing to compare")
    for ranks in options.ranks.split(","):
        actual = check_run(options.program, options.args, int(ranks), expected,
                           [claim for when, claim in claims if when in ("", ranks)])
    if not options.no_oclgrind:
        check_under_oclgrind(options.program, options.args, int(ranks), expected)
    print(actual, end="")


if __name__ == "__main__":
    main()
