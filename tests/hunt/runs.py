"""Runs built batches in every configuration, and compares them with their serial output.

    runs.py PACK [--launcher 'mpiexec'] [--jobs N] [--log FILE] [--share-builds]

It needs no compiler. `hunt.py pack` makes the folder, and puts this file in it.
"""
import argparse
import itertools
import json
import os
import random
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

LEVELS = ["O0", "O2"]
RANKS = [1, 2, 3, 4]
# Small launches reach versions, lanes, tiles and teams only if they are forced to.
TACTICS = {
    "plain": "",
    "versions": "SPECIALISE=always",
    "lanes": "SPECIALISE=always TILE=4x2",
    "gpu": "SCHEDULE=gpu",
    "gpu-versions": "SCHEDULE=gpu SPECIALISE=always",
    "gpu-tiles": "SCHEDULE=gpu SPECIALISE=always TILE=2x2",
}
# What shows in a kernel's build options.
FORMS = {"pitched": "PITCHED", "with constants": "ACC_SCALAR", "staged": "ACC_STAGED",
         "teams": "ACC_SCHEDULE=3", "lanes": r"ACC_SCHEDULE=2.*TILE_X=(?!1 )",
         "tiles": r"ACC_SCHEDULE=[01].*TILE_X=(?!1 -DACC_TILE_Y=1 )"}
SECONDS_A_PROGRAM = 30


@dataclass
class Machine:
    launcher: list[str]
    environment: dict[str, str]
    # A library from build_once.c, and the text that it puts before each kernel.
    preload: Path | None = None
    prelude: str = ""


@dataclass
class Result:
    failures: dict[int, str] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)


def by_program(output: str) -> dict[int, str]:
    pieces = re.split(r"^program (\d+)\n", output, flags=re.MULTILINE)
    return dict(zip(map(int, pieces[1::2]), pieces[2::2]))


def choose_runs(first: int, count: int) -> list[tuple[str, int, bool]]:
    """All 16 combinations, or 4 that give each rank count its own level and pipelining."""
    pairs = list(itertools.product(LEVELS, [False, True]))
    if count == 16:
        return [(level, ranks, is_piped) for ranks in RANKS for level, is_piped in pairs]
    random.Random(first).shuffle(pairs)
    return [(level, ranks, is_piped) for ranks, (level, is_piped) in zip(RANKS, pairs)]


def settings_of(first: int, tactic: str, level: str, ranks: int, is_piped: bool) -> dict[str, str]:
    dice = random.Random(f"{first} {level} {ranks} {is_piped}")
    words = ["SPLIT=always", *TACTICS[tactic].split(),
             f"PIPELINE={dice.choice([2, 3, 5, 8, 13]) if is_piped else 'off'}"]
    if ranks > 1 and dice.random() < 0.3:
        words.append("WEIGHTS=" + ",".join(str(dice.randint(1, 5)) for _ in range(ranks)))
    if ranks > 2 and dice.random() < 0.3:
        words.append("EXCHANGE=steps")
    return {f"ACCCLUSTER_{name}": value for name, value in (word.split("=") for word in words)}


def execute(command: list[str], folder: Path, environment: dict[str, str],
            seconds: int) -> tuple[str, str]:
    """The output, and what went wrong if anything did."""
    with subprocess.Popen(command, cwd=folder, env=os.environ | environment, text=True,
                          errors="replace", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, start_new_session=True) as process:
        try:
            output, errors = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGTERM)
            return process.communicate()[0], f"still running after {seconds} s"
    return output, f"status {process.returncode}: {errors[:600]}" if process.returncode else ""


def count_launches(statistics: Path, counts: Counter[str], seen: set[tuple[str, str]]) -> None:
    for kernel in json.loads(statistics.read_text())["kernels"]:
        if kernel["on"] != "device":
            sys.exit(f"{kernel['file']}:{kernel['line']} did not run on a device")
        counts["launches"] += kernel["launches"]
        counts["launches split"] += kernel["split_launches"]
        facts = {"programs that launched": kernel["launches"],
                 "programs split": kernel["split_launches"], "programs pipelined": kernel["chunk"]}
        seen.update((fact, kernel["file"]) for fact, amount in facts.items() if amount)


def run_batch(folder: Path, machine: Machine, configurations: int = 16) -> Result:
    batch = json.loads((folder / "batch.json").read_text())
    expected = by_program(batch["expected"])
    result = Result({int(seed): why for seed, why in batch["failures"].items()})
    seen: set[tuple[str, str]] = set()
    with tempfile.TemporaryDirectory(prefix="hunt-") as scratch:
        statistics = Path(scratch, "statistics.json")
        common = machine.environment | {"POCL_CACHE_DIR": scratch, "ACCCLUSTER_CACHE": "off",
                                        "ACCCLUSTER_STATS": str(statistics)}
        if machine.preload:
            common |= {"LD_PRELOAD": str(machine.preload), "HUNT_BINARIES": scratch,
                       "HUNT_PRELUDE": machine.prelude, "POCL_WORK_GROUP_SPECIALIZATION": "0"}
        for level, ranks, is_piped in choose_runs(batch["first"], configurations):
            settings = settings_of(batch["first"], batch["tactic"], level, ranks, is_piped)
            launcher = [*machine.launcher, "-n", str(ranks)] * (ranks > 1)
            command = [*launcher, f"./{level}", "play"]
            how = shlex.join([*(f"{name}={value}" for name, value in settings.items()), *command])
            seeds = [seed for seed in expected if seed not in result.failures]
            while seeds:
                output, trouble = execute([*command, *map(str, seeds)], folder, common | settings,
                                          60 + SECONDS_A_PROGRAM * len(seeds))
                actual = by_program(output)
                for seed, text in actual.items():
                    if text != expected[seed]:
                        result.failures[seed] = f"{how} {seed}: wrong output"
                if trouble or len(actual) < len(seeds):
                    culprit = max(actual, default=seeds[0])
                    result.failures[culprit] = f"{how} {culprit}: {trouble or 'ended early'}"
                else:
                    count_launches(statistics, result.counts, seen)
                seeds = [seed for seed in seeds if seed not in actual | result.failures]
        for options in (path.read_text() for path in Path(scratch).glob("*.options")):
            result.counts["builds"] += 1
            result.counts.update(f"builds {form}" for form, sign in FORMS.items()
                                 if re.search(sign, options))
    result.counts.update(fact for fact, _ in seen)
    result.counts.update(["programs", f"programs as {batch['tactic']}"] * batch["count"])
    return result


def run_all(firsts: list[int], run: Callable[[int], Result], jobs: int, log: Path | None) -> int:
    """Runs the batches that the log lacks, prints the totals of all, and gives the exit status."""
    lines = log.read_text().splitlines() if log and log.exists() else []
    records: dict[int, Any] = {record["first"]: record for record in map(json.loads, lines)}

    def run_and_note(first: int) -> None:
        result = run(first)
        records[first] = {"first": first, "failures": result.failures, "counts": result.counts}
        for seed, why in result.failures.items():
            print(f"FAILED {seed}: {why}", flush=True)
        if log:
            with log.open("a") as file:
                file.write(json.dumps(records[first]) + "\n")

    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(run_and_note, [first for first in firsts if first not in records]))
    totals = sum((Counter(records[first]["counts"]) for first in firsts), Counter[str]())
    failed = [seed for first in firsts for seed in records[first]["failures"]]
    print(*(f"{name}: {count}" for name, count in sorted(totals.items())), sep="\n")
    print(f"failed: {len(failed)}", *failed)
    return int(bool(failed))


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--launcher", type=shlex.split,
                        default=shlex.split(os.environ.get("MPIEXEC", "mpiexec")))
    parser.add_argument("--jobs", type=int, default=1, help="batches to run at once")
    parser.add_argument("--log", type=Path, help="notes each batch, and skips those that it has")
    parser.add_argument("--configurations", type=int, choices=[4, 16], default=16,
                        help="4 has each level, rank count and pipelining, in fewer runs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack", type=lambda text: Path(text).resolve())
    parser.add_argument("--share-builds", action="store_true",
                        help="build each kernel once for all ranks and runs, and count the forms")
    add_options(parser)
    options = parser.parse_args()
    libraries = os.pathsep.join(filter(None, [str(options.pack), os.getenv("LD_LIBRARY_PATH")]))
    machine = Machine(options.launcher, {"LD_LIBRARY_PATH": libraries},
                      options.pack / "build_once.so" if options.share_builds else None)
    firsts = sorted(int(path.parent.name) for path in options.pack.glob("*/batch.json"))
    if not firsts:
        sys.exit(f"{options.pack} has no batches; make it with `hunt.py pack`")
    sys.exit(run_all(firsts, lambda first: run_batch(options.pack / str(first), machine,
                                                     options.configurations),
                     options.jobs, options.log))


if __name__ == "__main__":
    main()
