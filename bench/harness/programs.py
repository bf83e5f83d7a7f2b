"""The benchmarks, and how each version of one is built."""
import argparse
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
# Every benchmark, with the size and steps that --small gives it.
SMALL = {
    "jacobi": ["2048", "50"],
    "gaussblur": ["2048", "20"],
    "stencil3d": ["160", "50"],
    "himeno": ["64", "50"],
    "lattice": ["512", "50"],
    "srad": ["1024", "10"],
    "matmul": ["1024", "2"],
    "matvec": ["4096", "20"],
    "cg": ["64", "20"],
    "nbody": ["16384", "3"],
    "moving_average": ["8388608", "3"],
    "launches": ["1024", "1000"],
    "queued": ["8", "10000"],
}
# Those that also have a hand-written version in peers/. The other files there are their plumbing.
PEERS = ["gaussblur", "matmul", "srad", "moving_average"]
# Those that call MPI in their regions. They run only when named, and have versions of their own.
WITH_MPI = {"ping_pong": ["8", "2000"], "ring_average": ["4194304", "100"]}
SIZES = SMALL | WITH_MPI
MACROS = {"split": "-DBY_HAND", "routine": "-DIN_ROUTINE"}
RIVALS = ["peer", "gcc", "openmp", *MACROS]
GCC = ["gcc-12", "-O3", "-fopenacc", "-foffload=nvptx-none", "-fcf-protection=none",
       "-foffload-options=nvptx-none=-misa=sm_80", "-foffload-options=-lm", "-fno-stack-protector",
       "-no-pie"]
GCC_LIBRARIES = ["libgomp.so.1", "libgomp-plugin-nvptx.so.1"]
OPENMP = ["clang-22", "-O3", "-march=native", "-fopenmp", "-Wno-source-uses-openacc"]


class Failure(Exception):
    pass


def output_of(command: list[str], environment: dict[str, str] | None = None) -> str:
    try:
        result = subprocess.run(command, env=environment, text=True, stdin=subprocess.DEVNULL,
                                stdout=subprocess.PIPE)
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from None
    if result.returncode:
        raise Failure(f"{shlex.join(command)} exited with {result.returncode}\n{result.stdout}")
    return result.stdout


def exists(name: str, version: str, ranks: int = 1) -> bool:
    if version in MACROS:
        return name == "ring_average" or (name, version) == ("ping_pong", "split")
    if name in WITH_MPI:
        return version not in RIVALS
    if version == "peer":
        return name in PEERS and (ranks == 1 or name != "moving_average")
    return ranks == 1 or version not in RIVALS


def file_name(name: str, version: str) -> str:
    return f"{name}-{version}" if version in RIVALS else name


def as_openmp(source: str) -> str:
    """The same loops. Threads share out the outermost, which leaves the others to vectorise."""
    def translate(directive: re.Match[str]) -> str:
        reductions = re.findall(r"reduction\([^)]*\)", directive[0])
        if "parallel loop" in directive[0]:
            return " ".join(["#pragma omp parallel for", *reductions])
        return " ".join(["#pragma omp simd", *reductions]) if reductions else ""
    return re.sub(r"#pragma acc (.*\\\n)*.*", translate, source)


def build_one(name: str, version: str, folder: Path, options: argparse.Namespace) -> list[Path]:
    """Returns the sources that its author wrote."""
    sources = [BENCH / f"{name}.c"]
    command = [*(GCC if version == "gcc" else options.cc or [options.build / "bin/acc-cc", "-O3"]),
               *sources]
    if version in MACROS:
        command.append(MACROS[version])
    elif version == "openmp":
        translated = folder / f"{name}-openmp.c"
        translated.write_text(as_openmp(sources[0].read_text()))
        command = [*OPENMP, f"-I{BENCH}", translated]
    elif version == "peer":
        sources = [path for path in sorted(BENCH.glob("peers/*.[ch]"))
                   if path.stem == name or path.stem not in PEERS]
        command = [*options.mpicc, "-std=c11", "-O3", "-Wall", "-Wextra", "-Werror",
                   "-Wno-unknown-pragmas", *(path for path in sources if path.suffix == ".c"),
                   "-lOpenCL"]
        sources = used_by(BENCH / f"peers/{name}.c")
    output_of([*map(str, command), "-lm", "-o", str(folder / file_name(name, version))])
    return sources


def used_by(main: Path) -> list[Path]:
    """A peer's source, and the plumbing that it includes."""
    used = [main]
    for path in used:
        for stem in re.findall(r'#include "(\w+)\.h"', path.read_text()):
            used += [part for part in sorted(main.parent.glob(f"{stem}.[ch]")) if part not in used]
    return used


def count_lines(sources: list[Path]) -> int:
    code = re.sub(r"/\*.*?\*/|//[^\n]*", "", "".join(path.read_text() for path in sources),
                  flags=re.DOTALL)
    return sum(1 for line in code.splitlines() if line.strip())


def build(names: list[str], folder: Path, options: argparse.Namespace) -> None:
    lines = {file_name(name, version): count_lines(build_one(name, version, folder, options))
             for name in names for version in ["ours", *options.against] if exists(name, version)}
    (folder / "lines.json").write_text(json.dumps(lines))


def pack(folder: Path, options: argparse.Namespace) -> None:
    """Adds what running the programs takes on a machine without this repository."""
    shutil.copy(BENCH / "run", folder)
    shutil.copytree(BENCH / "harness", folder / "harness", dirs_exist_ok=True)
    libraries = [] if options.cc else list((options.build / "lib").glob("libacccluster.so*"))
    if "gcc" in options.against:
        libraries += [output_of([GCC[0], f"-print-file-name={name}"]).strip()
                      for name in GCC_LIBRARIES]
    for library in libraries:
        shutil.copy(library, folder)
