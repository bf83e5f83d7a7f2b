"""Hunts for miscompilations with generated programs. docs/testing.md has the method.

    hunt.py run FIRST END            builds and runs the seeds from FIRST up to END
    hunt.py pack FIRST END FOLDER    only builds them, and keeps the sources; see runs.py
    hunt.py check FIRST END          runs their serial builds under ASan and UBSan
"""
import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import runs
from programs import Program

HERE = Path(__file__).resolve().parent
FLAGS = ["-w", f"-I{HERE}"]
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
# Versions get a fifth of the batches, since their builds take three times as long.
ROTATION = [tactic for forced in ("lanes", "gpu-versions", "versions", "gpu-tiles")
            for tactic in ("plain", forced, "plain", "gpu", "plain")]
POCL_HEADER = Path("/usr/share/pocl/include/opencl-c.h")
BUILTINS = (r"get_(global|local|group|num)_\w+|barrier|mul_hi|min|max|f?abs|fma|fmin|fmax|floor|"
            r"sqrt|ldexp|popcount|clz|(add|sub)_sat|atomic_\w+|atom_\w+|copysign|trunc|select")


def call(command: list[str], folder: Path) -> str:
    result = subprocess.run(command, cwd=folder, text=True, capture_output=True)
    if result.returncode:
        sys.exit(f"{' '.join(command)} failed in {folder}:\n{result.stderr[:3000]}")
    return result.stdout


def build_shared_parts(folder: Path, flags: list[str]) -> list[str]:
    call(["clang-22", "-O2", *flags, "-c", str(HERE / "scene.c"), str(HERE / "survey.c")], folder)
    call(["clang-22", "-O1", "-shared", "-fPIC", str(HERE / "build_once.c"), "-o", "build_once.so"],
         folder)
    return [str(folder / "scene.o"), str(folder / "survey.o")]


def write_table(folder: Path, seeds: list[int]) -> None:
    (folder / "table.c").write_text(
        '#include "scene.h"\n'
        + "".join(f"extern const struct program program_{seed};\n" for seed in seeds)
        + "const struct program *const programs[] = {"
        + "".join(f"&program_{seed}, " for seed in seeds) + "0};\n")


def build_serial(folder: Path, seeds: list[int], objects: list[str], flags: list[str]) -> str:
    """Writes the sources and their scripts, and gives the serial output."""
    texts = [Program(seed).texts() for seed in seeds]
    for seed, (program, _) in zip(seeds, texts):
        (folder / f"{seed}.c").write_text(program)
    (folder / "twins.c").write_text("".join(twin for _, twin in texts))
    (folder / "serial.c").write_text("".join(f'#include "{seed}.c"\n' for seed in seeds))
    write_table(folder, seeds)
    # A twin runs calls that are not valid, until it finds that out.
    call(["clang-22", *FLAGS, "-fwrapv", "-c", "twins.c"], folder)
    call(["clang-22", *FLAGS, *flags, "serial.c", "table.c", "twins.o", *objects, "-lm", "-o",
          "serial"], folder)
    surveyed, expected = (call(["./serial", mode, *map(str, seeds)], folder)
                          for mode in ("survey", "play"))
    if re.findall("result.*", surveyed) != re.findall("result.*", expected):
        sys.exit(f"the scripts in {folder} do not repeat what was surveyed")
    return expected


def build_batch(folder: Path, seeds: list[int], tactic: str, objects: list[str], cc: str) -> None:
    folder.mkdir(exist_ok=True)
    expected, failures = build_serial(folder, seeds, objects, []), {}
    for level in runs.LEVELS:
        for seed in seeds:
            command = [cc, *FLAGS, f"-{level}", "-c", f"{seed}.c", "-o", f"{seed}.{level}.o"]
            if trouble := runs.execute(command, folder, {}, 300)[1]:
                failures[seed] = f"compiling at -{level}: {trouble}"
    built = [seed for seed in seeds if seed not in failures]
    write_table(folder, built)
    for level in runs.LEVELS:
        call([cc, *FLAGS, "table.c", *(f"{seed}.{level}.o" for seed in built), *objects, "-lm",
              "-s", "-o", level], folder)
    for path in folder.glob("*.o"):
        path.unlink()
    (folder / "batch.json").write_text(json.dumps({
        "first": seeds[0], "count": len(seeds), "tactic": tactic, "expected": expected,
        "failures": failures}))


def lean_machine(options: argparse.Namespace, folder: Path) -> runs.Machine:
    """PoCL with only the declarations that these kernels use, which halves the time of a build."""
    wanted = re.compile(rf"#define __(ovld|conv|purefn|cnfn) |\w+ (__\w+ )+({BUILTINS})\(")
    lines = [line for line in POCL_HEADER.read_text().splitlines(keepends=True)
             if wanted.match(line) and not re.search(r"half|atomic_\w+ \*|memory_|[a-z]3\b", line)]
    (folder / "builtins.h").write_text("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                                       + "".join(lines))
    flags = "-D_OPENCL_H_" + " -cl-opt-disable" * options.unoptimised
    return runs.Machine(options.launcher,
                        {"POCL_EXTRA_BUILD_FLAGS": flags, "ACC_DEVICE_TYPE": "cpu"},
                        folder / "build_once.so", f'#include "{folder}/builtins.h"\n')


def hunt(options: argparse.Namespace, folder: Path) -> int:
    flags = SANITIZERS if options.action == "check" else []
    objects = build_shared_parts(folder, flags)
    machine = lean_machine(options, folder)

    def one_batch(first: int) -> runs.Result:
        seeds = list(range(first, min(first + options.batch, options.end)))
        batch = folder / str(first)
        result = runs.Result(counts=Counter(programs=len(seeds)))
        if options.action == "check":
            batch.mkdir()
            build_serial(batch, seeds, objects, flags)
        else:
            tactic = options.tactic or ROTATION[first // options.batch % len(ROTATION)]
            build_batch(batch, seeds, tactic, objects, str(options.build / "bin/acc-cc"))
        if options.action == "run":
            result = runs.run_batch(batch, machine, options.configurations)
        if options.action != "pack":
            shutil.rmtree(batch)
        return result

    firsts = list(range(options.first, options.end, options.batch))
    return runs.run_all(firsts, one_batch, options.jobs, options.log)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["run", "pack", "check"])
    parser.add_argument("first", type=int)
    parser.add_argument("end", type=int)
    parser.add_argument("folder", nargs="?", type=lambda text: Path(text).resolve())
    parser.add_argument("--build", type=lambda text: Path(text).resolve(),
                        default=HERE.parent.parent / "build")
    parser.add_argument("--batch", type=int, default=50, help="programs in one executable")
    parser.add_argument("--tactic", choices=runs.TACTICS, help="by default, batches take turns")
    parser.add_argument("--unoptimised", action="store_true",
                        help="switch off PoCL's optimiser, which saves time")
    runs.add_options(parser)
    options = parser.parse_args()
    if (options.action == "pack") != bool(options.folder):
        parser.error("`pack` takes a folder, and nothing else does")
    if options.folder:
        options.folder.mkdir(parents=True, exist_ok=True)
        for path in [HERE / "runs.py", *options.build.glob("lib/libacccluster.so*")]:
            shutil.copy(path, options.folder)
        sys.exit(hunt(options, options.folder))
    with tempfile.TemporaryDirectory(prefix="hunt-") as folder:
        sys.exit(hunt(options, Path(folder)))


if __name__ == "__main__":
    main()
