"""Asserts on the JSON that ACCCLUSTER_STATS wrote.

    // RUN: %stats %t.json 'bytes.between_ranks == 0' 'kernels[0].iterations == [11, 11, 10]'

A claim is a path, one of == != <= >= < >, and a JSON value. In a path, [N] picks an element of a
list, [*] stands for every element, and .length is its length. Kernels are in source order.
"""
import json
import operator
import re
import sys
from pathlib import Path
from typing import Any

CLAIM = re.compile(r"\s*([\w.\[\]*]+)\s*(==|!=|<=|>=|<|>)\s*(.+)")
RELATIONS = {"==": operator.eq, "!=": operator.ne, "<=": operator.le, ">=": operator.ge,
             "<": operator.lt, ">": operator.gt}


def select(value: Any, steps: list[str]) -> list[Any]:
    if not steps:
        return [value]
    step, *rest = steps
    if step == "*":
        return [found for element in value for found in select(element, rest)]
    if step == "length":
        return select(len(value), rest)
    return select(value[int(step) if step.isdigit() else step], rest)


def objection(statistics: Any, claim: str) -> str | None:
    match = CLAIM.fullmatch(claim)
    if not match:
        return "it is not of the form PATH RELATION VALUE"
    path, relation, wanted = match.groups()
    try:
        values = select(statistics, re.findall(r"\w+|\*", path))
    except (LookupError, TypeError):
        values = []
    if not values:
        return f"there is no {path}"
    if all(RELATIONS[relation](value, json.loads(wanted)) for value in values):
        return None
    return f"{path} is {', '.join(map(json.dumps, values))}"


def require(path: Path, claims: list[str]) -> None:
    """Exits with a message unless every claim holds."""
    if not path.exists():
        sys.exit(f"{path} was not written")
    statistics = json.loads(path.read_text())
    statistics["kernels"].sort(key=lambda kernel: (kernel["file"], kernel["line"]))
    broken = [f"{path}: expected {claim}, but {why}" for claim in claims
              if (why := objection(statistics, claim))]
    if broken:
        sys.exit("\n".join([*broken, json.dumps(statistics)]))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    require(Path(sys.argv[1]), sys.argv[2:])
