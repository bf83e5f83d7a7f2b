"""Gives acc-comm bad input. Each must get one error, with its place, and no output."""
import json
import subprocess


def refuses(wanted: str, *words: str, text: str = "") -> None:
    result = subprocess.run(["acc-comm", *words], input=text, text=True, capture_output=True,
                            timeout=60)
    assert result.returncode == 2 and not result.stdout, (words, result)
    assert result.stderr.count("error:") == 1 and wanted in result.stderr, (wanted, result.stderr)


for command, wanted in {
    "1-5,8: broadcast": "column 5: rank 8 is out of range; the ranks are 0 to 7",
    "0 -> 99999999999999999999: broadcast": "column 6: rank 99999999999999999999 is out of range",
    "broadcast from 8": "column 16: rank 8 is out of range",
    "5-2: broadcast": "column 1: this range runs backwards; write 2-5",
    "1-: broadcast": "column 3: expected a rank",
    "All except All: broadcast": "column 1: this selects no rank",
    "120% random: broadcast": "column 1: this is not a share",
    "7/0 random: broadcast": "column 1: this is not a share",
    "0-3: scatter": "column 6: expected a pattern",
    "": "column 1: expected a pattern",
    "+8 shift": "column 1: this adds nothing",
    "broadcast, 12": "column 14: expected a unit",
    "broadcast, 3 GiB": "column 12: this is over the limit of 2147483647 bytes",
    "sum, 12 bytes": "a multiple of 8 bytes",
    "0\u20133 \u2192 x: broadcast": "column 7: expected ranks",
}.items():
    refuses(wanted, "schedule", "-n", "8", "-c", command)
refuses("over the limit of 262144 deliveries", "schedule", "-n", "65536", "-c", "all to all")
refuses("--ranks takes a number from 1 to 65536", "schedule", "-n", "65537")


def file_with(**changes: object) -> str:
    good = {"from": 0, "to": [1], "bytes": 8}
    return json.dumps({"version": 1, "ranks": 3, "messages": [good, good | changes]})


def trace_with(exchange: object) -> str:
    return json.dumps({"traceEvents": [{"name": "acccluster_exchanges", "args": {
        "version": 1, "ranks": 2, "exchanges": [exchange]}}]})


EXCHANGE = {"file": "a.c", "line": 1, "kind": "fetch", "manner": "steps", "runs": 1}
for text, wanted in [
    ("", "line 1, column 0"),
    ('{"version": 1,\n "ranks": 3 "messages": []}', "line 2, column 22"),
    ('{"version": 1, "ranks": 3, "ranks": 4}', "duplicate object key"),
    ("[" * 100000, "maximum parsing depth"),
    ("[]", 'expected an object with "version": 1'),
    ('{"version": 2}', "this file is version 2, and this acc-comm reads up to 1"),
    ('{"version": 1, "ranks": 0, "messages": []}', "ranks: expected a number from 1"),
    ('{"version": 1, "ranks": 2}', "messages: expected a list"),
    (file_with(to=[1, 3]), "messages[1].to[1]: rank 3 is out of range; the ranks are 0 to 2"),
    (file_with(to=[-1]), "messages[1].to[0]: rank -1 is out of range"),
    (file_with(to=[0]), "messages[1].to[0]: rank 0 is the sender"),
    (file_with(to=[2, 2]), "messages[1].to[1]: rank 2 is listed twice"),
    (file_with(to=[]), "messages[1].to: expected a list of one rank or more"),
    (file_with(**{"from": "0"}), "messages[1].from: expected a rank"),
    (file_with(to=[0.5]), "messages[1].to[0]: expected a rank"),
    ("{\u201cversion\u201d: 1}", "line 1, column 2: string or '}' expected near '\u201c'"),
    ("{\x1b", "near '?'"),
    ("{\x9b", "near '??'"),
    (file_with(bytes=1.5), "messages[1].bytes: expected a whole number"),
    (file_with(send_buffer="a */ b"), "messages[1].send_buffer: expected a name"),
    (file_with(to=[1, 2], sum=True), "messages[1].sum: a sum takes one receiver"),
    (json.dumps({"version": 1, "ranks": 1000,
                 "messages": [{"from": 0, "to": list(range(1, 1000)), "bytes": 1}] * 263}),
     "messages[262].to[406]: the pattern is over the limit of 262144 deliveries"),
    (" " * (33 << 20), "the file is over the limit of 32 MiB"),
    ('{"traceEvents": []}', "this trace lists no exchanges"),
    (trace_with(EXCHANGE), "exchanges[0]: expected a file"),
    (trace_with(EXCHANGE | {"messages": [{"from": 2}]}), "exchanges[0]: messages[0].from: rank 2"),
]:
    refuses(wanted, "emit", "-", text=text)

refuses("missing.json: No such file", "schedule", "missing.json")
refuses("the targets are mpi and pvm", "emit", "-n", "2", "--target", "shmem")
refuses("pvm has no non-blocking", "emit", "-n", "2", "--target", "pvm", "--mode", "nonblocking")
refuses("unknown option '--fast'", "emit", "-n", "2", "--fast")
refuses("unknown option '-x'", "emit", "-n", "2", "-xy")
refuses("--latency takes nanoseconds, from 0 to", "emit", "-n", "2", "--latency", "1e13")
refuses("cannot save no/gr\u00f6\u00dfe.c: No", "emit", "-n", "2", "-o", "no/gr\u00f6\u00dfe.c")
refuses("\n  0 - 9: sum\n      ^\n", "emit", "-n", "2", "-c", "0\t-\n9: sum")
refuses("name a trace", "exchanges")
refuses("choose with --exchange", "edit", "-", "-c", "sum", text=json.dumps(
    [{"ph": "M", "name": "acccluster_exchanges",
      "args": {"version": 1, "ranks": 2, "exchanges": []}}]))

# An option is never ignored.
for verb, option in [("schedule", "--target=pvm"), ("schedule", "--port=1"),
                     ("emit", "--format=json"), ("edit", "--mode=nonblocking"),
                     ("pattern", "--synchronous"), ("pattern", "--no-collectives"),
                     ("exchanges", "--exchange=1"), ("exchanges", "--command=sum")]:
    refuses(f"{verb} has no use for {option.split('=')[0]}", verb, "-", option)
