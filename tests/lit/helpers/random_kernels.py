"""Prints a program of random kernels, whose iterations take different branches and loops.

    random_kernels.py SEED COUNT

All of its arithmetic is defined and exact, so any right compiler gives the same output.
"""
import random
import sys

ROWS, COLUMNS, PITCH = 7, 37, 41
# Values stay under 1,000, so every type holds them or wraps in a defined way.
TYPES = ["unsigned char", "short", "int", "unsigned", "long", "float", "double"]
VARIABLES = ["p", "q", "r"]


class Kernel:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.pick = chance.choice
        self.counters: list[str] = []
        self.loop_count = 0
        self.place = self.pick(["i * pitch + j"] * 3 + ["j * rows + i"])

    def element(self) -> str:
        row = self.pick(["i", "i", "(i + 1) % rows", "2"])
        column = self.pick(["j", "j", "j + 1", "(j + columns - 1) % columns", "j / 2", "3",
                            "(j > 0 ? j - 1 : 0)", "columns - j", "order[j]", *self.counters])
        array = f"in{self.chance.randrange(len(TYPES))}"
        if self.chance.random() < 0.15:
            return f"{array}[({column}) * rows + {row}]"
        return f"{array}[({row}) * pitch + {column}]"

    def value(self, depth: int = 2) -> str:
        """An int from 0 to 999."""
        if depth == 0 or self.chance.random() < 0.2:
            return self.pick([f"(int){self.element()}", f"(int){self.pick(VARIABLES)}", "i", "j",
                              "rows", str(self.chance.randrange(9)), "table[j % 4]",
                              *self.counters])
        a, b = self.value(depth - 1), self.value(depth - 1)
        return self.pick([
            f"(({a} + {b}) % 1000)", f"({a} * {b} % 997)", f"abs({a} - {b})", f"({a} & {b})",
            f"({b} ? {a} / ({b} ? {b} : 1) : 7)", f"({a} >> {b} % 5)", f"({self.test(depth - 1)})",
            f"({self.test(depth - 1)} ? {a} : {b})", f"(int)fmax({a}, {b} * 0.5)",
            f"(int)sqrtf({a})", f"(int)(({a} - 500L) % ({b} + 1L) / 2 + 500)",
            f"__builtin_popcount({a})", f"(int)ldexp({a}, -({b} % 3))"])

    def test(self, depth: int = 1) -> str:
        a, b = self.value(depth), self.value(depth)
        simple = self.pick([f"{a} < {b}", f"{a} % 3 == 0", f"{a} * 0.5 >= {b}", "j == 0", "i > 2",
                            "j < columns - 1", f"{a} != {b}"])
        if depth and self.chance.random() < 0.3:
            return f"({simple} {self.pick(['&&', '||'])} {self.test(depth - 1)})"
        return f"({simple})"

    def loop(self, depth: int) -> str:
        self.loop_count += 1
        counter = f"k{self.loop_count}"
        end = self.pick(["rows", "j % 5", "i", f"{self.value(1)} % 6"])
        self.counters.append(counter)
        body = self.block(depth - 1)
        self.counters.pop()
        return f"for (int {counter} = 0; {counter} < {end}; {counter}++) {body}"

    def statement(self, depth: int) -> str:
        kinds = ["assign", "assign", "store", "reduce", "divide"]
        kinds += ["if", "if", "loop", "loop", "switch"] if depth else []
        kinds += ["leave"] if self.counters else []
        kind = self.pick(kinds)
        if kind == "if":
            return f"if {self.test()} {self.block(depth - 1)}" + self.pick(
                ["", f" else {self.block(depth - 1)}"])
        if kind == "switch":
            return (f"switch ({self.value(1)} % 5) {{ case 0: {self.block(depth - 1)} case 3: "
                    f"{self.block(0)} break; case 1: break; default: {self.block(0)} }}")
        if kind == "loop":
            return self.loop(depth)
        if kind == "leave":
            return f"if {self.test()} {self.pick(['break', 'continue', 'goto done'])};"
        value, variable = self.value(), self.pick(VARIABLES)
        return {"assign": f"{variable} = {value};",
                "divide": f"if ((int){variable}) {variable} = {value} / (int){variable};",
                "store": f"out[{self.place}] = ((int)out[{self.place}] + {value}) % 1000;",
                "reduce": self.pick([f"sum += {value};", f"most = fmax(most, {value});"])}[kind]

    def block(self, depth: int) -> str:
        return "{\n" + "\n".join(self.statement(depth)
                                 for _ in range(self.chance.randint(1, 3))) + "\n}"

    def text(self, name: str) -> str:
        columns = self.pick(["int j = 0; j < columns; j++"] * 2 + [
            "int j = columns - 1; j >= 0; j--", "int j = 1; j < columns; j += 2"])
        declarations = " ".join(f"{self.pick(TYPES)} {variable} = {start};"
                                for variable, start in zip(VARIABLES, ["i", "j", "1"]))
        return f"""
static void {name}(int rows, int columns, int pitch) {{
  static {self.pick(TYPES)} out[SIZE];
  {self.pick(["int", "long", "double"])} sum = 0;
  {self.pick(["float", "double"])} most = 0;
#pragma acc parallel loop collapse(2) reduction(+:sum) reduction(max:most)
  for (int i = 0; i < rows; i++)
    for ({columns}) {{
      {declarations}
      {self.block(3)}
    done:
      out[{self.place}] = ((int)out[{self.place}] + (int)p + 3 * (int)q + 5 * (int)r) % 1000;
    }}
  long check = 0;
  for (int k = 0; k < SIZE; k++)
    check += (long)out[k] * (k + 1);
  printf("{name} %ld %ld %ld\\n", check, (long)sum, (long)most);
}}"""


def main() -> None:
    seed, count = map(int, sys.argv[1:])
    print("#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>")
    print(f"enum {{ SIZE = {ROWS * PITCH} }};\nstatic int order[SIZE];")
    print("static const int table[] = {5, 0, 17, 2};")
    print(*(f"static {kind} in{n}[SIZE];" for n, kind in enumerate(TYPES)), sep="\n")
    for n in range(seed, seed + count):
        print(Kernel(random.Random(n)).text(f"kernel{n}"))
    print("\nint main(void) {\n  for (int k = 0; k < SIZE; k++) {")
    print(f"    order[k] = k * 7 % {COLUMNS};")
    print(*(f"    in{n}[k] = (k * k + {n}) % {211 + n};" for n in range(len(TYPES))), sep="\n")
    print("  }", *(f"  kernel{n}({ROWS}, {COLUMNS}, {PITCH});" for n in range(seed, seed + count)),
          "}", sep="\n")


if __name__ == "__main__":
    main()
