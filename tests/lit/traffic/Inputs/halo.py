"""Asserts that a stencil benchmark moves and holds what a count by hand says it must.

The traffic of a step is the difference between a long run and a short one, so that start-up, the
first transfers and the last cancel. It is all that MPI carries, the runtime's commands included.
"""
import argparse
import json
import math
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

SHORT, LONG = 6, 26
TRAFFIC_TOLERANCE, MEMORY_TOLERANCE = 0.05, 0.10


def run(options: argparse.Namespace, steps: int) -> tuple[int, list[int]]:
    """The job's traffic, and each rank's peak of device memory. The program checks its answer."""
    with tempfile.TemporaryDirectory() as folder:
        statistics = Path(folder, "statistics.json")
        subprocess.run([*shlex.split(os.environ["MPIEXEC"]), "-n", str(options.ranks), "env",
                        f"LD_PRELOAD={options.counter}", f"COUNT_BYTES={folder}/bytes",
                        f"ACCCLUSTER_STATS={statistics}", "ACCCLUSTER_SPLIT=always",
                        options.program, str(options.size), str(steps)],
                       stdin=subprocess.DEVNULL, check=True)
        counts = [int(Path(folder, f"bytes.{rank}").read_text()) for rank in range(options.ranks)]
        ranks = json.loads(statistics.read_text())["ranks"]
    return sum(counts), [rank["peak_bytes"] for rank in ranks]


def is_near(what: str, measured: float, counted: float, tolerance: float) -> bool:
    near = abs(measured - counted) <= tolerance * counted
    print(f"{what}: {measured:.0f} bytes, {measured / counted:.3f} of the {counted:.0f} counted",
          "" if near else f"-- not within {tolerance:.0%}")
    return near


def product(text: str) -> int:
    return math.prod(map(int, text.split("*")))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counter", help="count_bytes.c as a shared library")
    parser.add_argument("program")
    parser.add_argument("--size", type=int, required=True)
    parser.add_argument("--ranks", type=int, required=True)
    parser.add_argument("--array", type=product, required=True, metavar="N*N",
                        help="the bytes of each of the two arrays")
    parser.add_argument("--edge", type=product, required=True, metavar="N*N",
                        help="the bytes that a rank reads from one neighbour in a step")
    options = parser.parse_args()

    (short, _), (long, peaks) = run(options, SHORT), run(options, LONG)
    neighbours = [1] + [2] * (options.ranks - 2) + [1]
    good = is_near("traffic in a step", (long - short) / (LONG - SHORT),
                   sum(neighbours) * options.edge, TRAFFIC_TOLERANCE)
    for rank, (peak, sides) in enumerate(zip(peaks, neighbours, strict=True)):
        held = 2 * (options.array / options.ranks + sides * options.edge)
        good &= is_near(f"memory on rank {rank}", peak, held, MEMORY_TOLERANCE)
    return 0 if good else 1


if __name__ == "__main__":
    sys.exit(main())
