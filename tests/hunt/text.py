"""Text that reads one way in a kernel and another in its twin, and weighted choices."""
import random
import re
from typing import TypeVar

Choice = TypeVar("Choice")
INNERMOST = re.compile("\x01([^\x01\x02\x03]*)\x02([^\x01\x02\x03]*)\x03")


def either(kernel: str, twin: str = "") -> str:
    return f"\x01{render(kernel, False)}\x02{render(twin, True)}\x03"


def render(text: str, as_twin: bool) -> str:
    return INNERMOST.sub(r"\2" if as_twin else r"\1", text)


def directive(*words: str) -> str:
    return either("\n#pragma acc " + " ".join(word for word in words if word) + "\n")


def indent(text: str) -> str:
    lines, depth = [], 0
    for line in filter(None, map(str.strip, text.split("\n"))):
        lines.append(("" if line[0] == "#" else "  " * (depth - (line[0] == "}"))) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"


class Dice(random.Random):
    def one_in(self, count: int) -> bool:
        return self.randrange(count) == 0

    def weigh(self, weights: dict[Choice, float]) -> Choice:
        return self.choices(list(weights), list(weights.values()))[0]

    def maybe(self, count: int, *texts: str) -> str:
        return self.choice(texts) if self.one_in(count) else ""
