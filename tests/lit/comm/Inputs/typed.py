"""Compares typed commands with the messages that they should make."""
import json
import subprocess
from typing import Any

Sends = list[tuple[int, list[int]]]


def pattern(ranks: int, *commands: str) -> Any:
    words = [word for command in commands for word in ("-c", command)]
    return json.loads(subprocess.check_output(["acc-comm", "pattern", "-n", str(ranks), *words]))


def sends(ranks: int, *commands: str) -> Sends:
    return [(one["from"], one["to"]) for one in pattern(ranks, *commands)["messages"]]


def selected(ranks: int, selection: str, more: str = "") -> list[int]:
    return [source for source, _ in sends(ranks, f"{selection}: +1 shift{more}")]


for text in "1-5,7,9,10", " 1 - 5 , 7,9 ,10 ", "10,9,7,1\u20135,3", "\ufeff1\u20145,7,9\u201110\r":
    assert selected(12, text) == [1, 2, 3, 4, 5, 7, 9, 10], text
for text in "All", "ALL", "a l l":
    assert selected(4, text) == [0, 1, 2, 3], text
for text in "All except 2-4,6", "allEXCEPT2-4,6":
    assert selected(8, text) == [0, 1, 5, 7], text
assert len(set(selected(50, "80% random"))) == 40
assert len(set(selected(50, "7/10 Random"))) == 35
assert len(set(selected(50, "all except 10 % random"))) == 45

for text in "all to all", "AllToAll", "All: ALL  TO  ALL":
    assert sends(3, text) == [(a, [b]) for a in range(3) for b in range(3) if a != b], text
for text in "+2 shift", "+2SHIFT", "shift by 2", "-3 shift", "+7 shift":
    assert sends(5, text) == [(rank, [(rank + 2) % 5]) for rank in range(5)], text
assert sends(9, "1,4,8: +1 shift") == [(1, [4]), (4, [8]), (8, [1])]
assert sends(6, "0-2 -> 3-5: +1 shift") == [(0, [4]), (1, [5]), (2, [3])]
assert sends(6, "0,1 -> 4,5: all to all") == [(0, [4]), (0, [5]), (1, [4]), (1, [5])]
assert sends(4, "Broadcast") == [(0, [1, 2, 3])]
assert sends(6, "2-4: broadcast from 3") == [(3, [2, 4])]
assert sends(4, "0,1 -> All: broadcast") == [(0, [1, 2, 3]), (1, [0, 2, 3])]
assert sends(3, "sum to 1") == [(0, [1]), (2, [1])]
for text, size in ("", 1024), (", 12 bytes", 12), (" 4KiB", 4096), (",1.5 mib", 3 << 19):
    assert pattern(2, f"broadcast{text}")["messages"][0]["bytes"] == size, text
for unit in "b", "byte", "bytes":
    assert pattern(2, f"1 to 1 random 1 {unit} seed 7")["commands"][0]["seed"] == 7, unit
# Whether a selection is empty depends on the seed that is typed after it.
runs = [subprocess.run(["acc-comm", "pattern", "-n", "2", "-c",
                        f"50% random except 50% random -> all: broadcast, seed {seed}"],
                       capture_output=True) for seed in range(12)]
assert {run.returncode for run in runs} == {0, 2}

for seed in range(40):
    ranks = 2 + seed % 7
    pairs = sends(ranks, f"1 to 1 random, seed {seed}")
    assert sorted(source for source, _ in pairs) == list(range(ranks)), pairs
    assert sorted(to for _, [to] in pairs) == list(range(ranks)), pairs

# A file notes each seed, and the seed gives the same messages again, wherever it is typed.
RANDOM = "80% random: 1 to 1 random"
twice = pattern(30, RANDOM, RANDOM)
assert twice == pattern(30, RANDOM, RANDOM)
halves = twice["messages"][:24], twice["messages"][24:]
assert halves[0] != halves[1]
for half, noted in zip(halves, twice["commands"], strict=True):
    assert pattern(30, f"{noted['text']}, seed {noted['seed']}")["messages"] == half
# Files keep seeds, so what a seed gives must never change.
assert selected(10, "50% random", ", seed 7") == [1, 5, 6, 8, 9]
