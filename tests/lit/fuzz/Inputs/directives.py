"""Gives the plugin random directives with hints, most of them damaged.

A sound one must be accepted. An error must have a message, and a place in its own function. What is
accepted must come back in the facts: every hint, and the text of every in_pattern.
"""
import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BATCH = 100
MOST_SECONDS = 3  # of processor time, for a batch
LINES = 4  # of each function, and of the prelude
PRELUDE = """struct pair { double *v; int k; };
#define NOTHING
#define ROWS 0:n
#define HALO -1:1
"""
PARAMETERS = "int n, double *a, double (*m)[8], double **p, struct pair *s, double _Complex z"
ARRAYS = {"a": 1, "m": 2, "p": 2, "s -> v": 1}
NUMBERS = ["1", "n", "n - 2", "( n > 4 ? 4 : n )", "n ? 1 : 2", "s -> k", "sizeof ( char [ 2 ] )",
           "( int ) { 2 }"]
HINTS = ["partition", "broadcast"]
# The plugin does not look inside these, since their values mean nothing to it.
UNREAD = {"gang", "vector", "tile", "num_gangs"}
# Not `::`, on which Clang 22 can hang in plain C.
WORDS = [*"( ) [ ] { } [ ] { } : : , , ? - + * & . -> : ; <: :> <% %> # @ é 'x' \"text\"".split(),
         *"0 1 0.5 99999999999999999999 n a m p s v z i f int NOTHING ROWS HALO readonly".split(),
         *"in_pattern copy pcopyin present private reduction max loop routine bind if".split(),
         "( __int128 ) 1 << 100", *HINTS, *sorted(UNREAD)]
ERROR = re.compile(r"^(?:(.*):(\d+):\d+: )?.*?error: (.*)", re.MULTILINE)


@dataclass
class Case:
    tokens: list[str]
    is_sound: bool

    def __str__(self) -> str:
        return f"#pragma acc {' '.join(self.tokens)}"


def subarray(dice: random.Random, name: str) -> str:
    hinted = dice.randrange(ARRAYS[name] + 1)
    for dimension in range(ARRAYS[name]):
        hint = dice.choice(["{{ {} }}", ": {}"]).format(dice.choice(HINTS))
        name += (f" [ {dice.choice(['', '0', *NUMBERS[:2]])} : {dice.choice(NUMBERS)} "
                 f"{hint if dimension == hinted else ''} ]")
    return name


def pattern(dice: random.Random, name: str) -> str:
    for _ in range(dice.randint(1, ARRAYS[name])):
        listed = " , ".join(dice.choices(NUMBERS, k=dice.randint(1, 3)))
        name += f" [ {dice.choice([listed, f'- 1 : {dice.choice(NUMBERS)}'])} ]"
    return name


def sound_directive(dice: random.Random) -> list[str]:
    name = dice.choice(["parallel loop", "kernels loop", "serial", "data", "update"])
    kinds = ["self", "device"] if name == "update" else ["copy", "pcopyin", "present", "create"]
    names = dice.sample(sorted(ARRAYS), dice.randint(1, 3))
    clauses = [f"{dice.choice(kinds)} ( {' , '.join(subarray(dice, one) for one in part)} )"
               for part in (names[:2], names[2:]) if part]
    if name not in ("data", "update"):
        clauses.append(f"in_pattern ( {' , '.join(pattern(dice, one) for one in names[:2])} )")
    if name == "parallel loop":
        clauses.append(dice.choice(["", "gang ( 64 )", "tile ( n )", "num_gangs [ 0 ] ( n )",
                                    "reduction ( + : z )", "reduction ( - : n )"]))
    dice.shuffle(clauses)
    return f"{name} {' '.join(clauses)}".split()


def random_case(dice: random.Random) -> Case:
    tokens = sound_directive(dice)
    damages = dice.choice([0, 1, 1, 1, 2, 2, 3, 6])
    for _ in range(damages):
        at, source = dice.randint(0, len(tokens)), dice.randint(0, len(tokens))
        tokens[at:at + dice.choice([0, 0, 1, 1, 2, 4, 99])] = dice.choice(
            [[], dice.choice(WORDS).split(), tokens[source:source + dice.randint(1, 6)]])
    return Case(tokens, not damages)


def program(cases: list[Case]) -> str:
    return PRELUDE + "".join(
        f"void f{number}({PARAMETERS}) {{\n{case}\n  for (int i = 0; i < 8; i++) a[i] = 0;\n}}\n"
        for number, case in enumerate(cases))


def check_facts(cases: list[Case], source: bytes, module: str) -> None:
    def text(span: Any) -> str:
        return source[span["begin"]:span["end"]].decode().replace(" ", "")

    constant = re.findall(r'c"(\{\\22files\\22.*)\\00"', module)[0]
    facts = json.loads(re.sub(r"\\(\\|..)", lambda m: m[1] if m[1] == "\\" else chr(int(m[1], 16)),
                              constant))
    clauses = {source.count(b"\n", 0, statement["directive"]["begin"]) // LINES - 1:
               statement["directive"]["clauses"]
               for statement in facts["statements"] if "directive" in statement}
    for number, case in enumerate(cases):
        if not case.is_sound and UNREAD & {*case.tokens}:
            continue
        own = clauses.get(number, [])
        hints = [dimension["hint"] for clause in own for item in clause["items"]
                 for dimension in item["dimensions"] if dimension.get("hint")]
        patterns = [f"in_pattern({','.join(map(text, clause['items']))})"
                    for clause in own if clause["name"] == "in_pattern"]
        typed = "".join(case.tokens).replace("NOTHING", "")
        if (hints != [token for token in case.tokens if token in HINTS]
                or len(patterns) != case.tokens.count("in_pattern")
                or any(one.replace("NOTHING", "") not in typed for one in patterns)):
            sys.exit(f"{case}\nwas accepted, and read as {hints} and {patterns}")


def try_batch(cases: list[Case], plugin: str, path: Path) -> int:
    """Returns how many were accepted. The plugin's later checks stop at the first error."""
    while cases:
        path.write_text(program(cases))
        result = subprocess.run(
            ["prlimit", f"--cpu={MOST_SECONDS}", "--core=0", "clang-22", f"-fplugin={plugin}",
             "-fplugin-arg-acccluster-instrument", "-w", "-S",
             "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-ferror-limit=0", "-o-",
             "-fno-crash-diagnostics", "-fno-caret-diagnostics", path],
            text=True, errors="replace", capture_output=True)
        if result.returncode == 0:
            check_facts(cases, path.read_bytes(), result.stdout)
            break
        errors = ERROR.findall(result.stderr)
        if result.returncode != 1 or "Stack dump" in result.stderr or not errors or not all(
                file == str(path) and int(line) > LINES and said for file, line, said in errors):
            for half in (cases[:len(cases) // 2], cases[len(cases) // 2:]) if cases[1:] else ():
                try_batch(half, plugin, path)
            sys.exit(f"{program(cases)}crashed, hung, or gave an error no place:\n"
                     f"{result.stderr[-8000:]}")
        refused = {(int(line) - 1) // LINES - 1: said for _, line, said in errors}
        for number, said in refused.items():
            if cases[number].is_sound:
                sys.exit(f"{cases[number]}\nis sound, and was refused: {said}")
        cases = [case for number, case in enumerate(cases) if number not in refused]
    return len(cases)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin")
    parser.add_argument("--seed", type=int, default=1, help="of the first batch")
    parser.add_argument("--batches", type=int, default=10, help=f"of {BATCH} directives")
    options = parser.parse_args()
    if "sanitized" in Path(options.plugin).name:
        # LLVM's allocators poison memory in line, and the copies in its libraries do not undo that.
        os.environ["ASAN_OPTIONS"] = "detect_leaks=0:allow_user_poisoning=0"
        os.environ["LD_PRELOAD"] = subprocess.check_output(
            ["clang-22", "-print-file-name=libclang_rt.asan-x86_64.so"], text=True).strip()
    accepted = 0
    with tempfile.TemporaryDirectory() as folder:
        for dice in map(random.Random, range(options.seed, options.seed + options.batches)):
            accepted += try_batch([random_case(dice) for _ in range(BATCH)], options.plugin,
                                  Path(folder, "case.c"))
    print(f"{accepted} of {BATCH * options.batches} directives were accepted")


if __name__ == "__main__":
    main()
