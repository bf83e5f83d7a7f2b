"""Runs emitted exchanges in host.c, and compares every buffer with a model of docs/comm.md."""
import json
import os
import random
import re
import struct
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

MPICC, HOST = sys.argv[1:]
BUFFERS, SPACE = 6, 1 << 18
MODES: dict[str, list[str]] = {
    "MPI_Sendrecv": [], "MPI_Ssend": ["--synchronous"], "MPI_Isend": ["--mode=nonblocking"],
    "MPI_Issend": ["--mode=nonblocking", "--synchronous"]}
COLLECTIVES = {"Bcast": "broadcast from 2", "Alltoallv": "all to all", "Reduce": "sum to 3"}
dice = random.Random(1)


def random_pattern(ranks: int) -> Any:
    messages = []
    for number in range(2 * ranks + 2):
        source = dice.randrange(ranks)
        others = [rank for rank in range(ranks) if rank != source]
        # The first is too large for MPI to send before its receive is posted.
        message = {"from": source, "to": dice.sample(others, 1 if number % 3 else len(others)),
                   "bytes": dice.choice([0, 1, 13, 5000]) if number else 100_000,
                   "send_buffer": dice.choice("ab"), "receive_buffer": dice.choice("bc")}
        if number % 6 == 1:
            message |= {"bytes": 24, "sum": True}
        messages.append(message)
    return {"version": 1, "ranks": ranks, "messages": messages}


def add(left: bytes, right: bytes) -> bytes:
    shape = f"{len(left) // 8}d"
    return struct.pack(shape, *map(sum, zip(struct.unpack(shape, left),
                                            struct.unpack(shape, right))))


def model(pattern: Any, names: list[str]) -> tuple[list[bytearray], list[bytearray]]:
    """Each rank's memory before and after."""
    before = [bytearray(BUFFERS * SPACE) for _ in range(pattern["ranks"])]
    after = [bytearray(memory) for memory in before]
    used: Counter[tuple[int, str]] = Counter()
    sums: dict[tuple[int, str, int], slice] = {}

    def place(rank: int, name: str, size: int, alignment: int) -> slice:
        start = -(-used[rank, name] // alignment) * alignment
        used[rank, name] = start + size
        start += names.index(name) * SPACE
        return slice(start, start + size)

    def doubles(size: int) -> bytes:
        return struct.pack(f"{size // 8}d", *(dice.randrange(1000) for _ in range(size // 8)))

    for message in pattern["messages"]:
        source, size, is_sum = message["from"], message["bytes"], "sum" in message
        name = message.get("receive_buffer", "incoming")
        data = doubles(size) if is_sum else dice.randbytes(size)
        spot = place(source, message.get("send_buffer", "outgoing"), size, 8 if is_sum else 1)
        before[source][spot] = after[source][spot] = data
        for rank in message["to"]:
            if not is_sum:
                after[rank][place(rank, name, size, 1)] = data
                continue
            if (rank, name, size) not in sums:
                spot = sums[rank, name, size] = place(rank, name, size, 8)
                before[rank][spot] = after[rank][spot] = doubles(size)
            spot = sums[rank, name, size]
            after[rank][spot] = add(after[rank][spot], data)
    return before, after


def check(ranks: int, cases: dict[str, tuple[Any, list[str]]]) -> None:
    """Each case is named after the call that its code must use."""
    wanted = {}
    for call, (pattern, options) in cases.items():
        code = subprocess.check_output(["acc-comm", "emit", "-", *options], text=True,
                                       input=json.dumps(pattern))
        assert f"{call}(" in code.split("NO_MAIN\n")[0], (call, code)
        Path(f"{call}.c").write_text(code)
        subprocess.check_call([MPICC, "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC",
                               f"{call}.c", "-o", f"{call}.so"])
        names = re.findall(r"BUFFER_(\w+),", code.split("BUFFERS }")[0])
        before, after = model(pattern, names)
        for rank in range(ranks):
            Path(f"{call}.{rank}").write_bytes(before[rank])
            wanted[Path(f"{call}.{rank}")] = after[rank], names
    subprocess.check_call([os.environ["MPIEXEC"], "-n", str(ranks), "./host", *cases])
    for path, (memory, names) in wanted.items():
        found = path.read_bytes()
        for number, name in enumerate(names):
            part = slice(number * SPACE, (number + 1) * SPACE)
            assert name == "addends" or found[part] == memory[part], (ranks, path, name)
        path.unlink()


def collectives(ranks: int) -> dict[str, tuple[Any, list[str]]]:
    cases: dict[str, tuple[Any, list[str]]] = {}
    for call, text in COLLECTIVES.items():
        pattern = json.loads(subprocess.check_output(["acc-comm", "pattern", "-n", str(ranks),
                                                      "-c", text]))
        cases[f"MPI_{call}"] = pattern, []
        cases[f"MPI_I{call.lower()}"] = pattern, ["--mode=nonblocking"]
    return cases


subprocess.check_call([MPICC, HOST, "-o", "host"])
for count in range(2, 9):
    check(count, {call: (random_pattern(count), options) for call, options in MODES.items()}
          | (collectives(count) if count == 4 else {}))
