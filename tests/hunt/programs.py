"""A whole program: its kernels, and the scenes that keep its buffers on the device."""
from arrays import TYPES, Kind
from kernels import Kernel
from text import Dice, directive, indent, render

ELEMENTS = {"SCHAR": 0.5, "UCHAR": 1, "SHORT": 1, "INT": 3, "UINT": 1, "LONG": 1, "FLOAT": 2,
            "DOUBLE": 4, "CELL": 1.5}


class Program:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        dice = self.dice = Dice(seed)
        self.dimensions = dice.weigh({1: 4, 2: 6, 3: 1})
        self.is_async = dice.one_in(5)
        self.kinds = [Kind(number, dice.weigh(ELEMENTS), self.dimensions > 1 and dice.one_in(7))
                      for number in range(dice.weigh({1: 3, 2: 1}))]
        self.buffers = [kind for kind in self.kinds for _ in range(5 - len(self.kinds))]
        if dice.one_in(5):
            element = dice.weigh({"INT": 4, "LONG": 1, "UINT": 1, "SHORT": 1})
            self.kinds.append(Kind(len(self.kinds), element, holds_indices=True))
            self.buffers += self.kinds[-1:] * dice.randint(1, 2)
        self.kernels = [Kernel(dice, f"kernel{n}_@", self.dimensions, self.kinds, self.is_async)
                        for n in range(dice.weigh({1: 3, 2: 6, 3: 1}))]
        self.wait = directive("wait") if self.is_async else ""

    def subarray(self, buffer: int, region: str, hint: str = "") -> str:
        rows, columns = (f"{region}.{side}.first:{region}.{side}.count"
                         for side in ("rows", "columns"))
        return f"u{buffer}" + (f"[{rows}{hint}][{columns}]" if self.buffers[buffer].has_rows
                               else f"[{columns}{hint}]")

    def update(self, buffer: int, is_present: bool) -> str:
        """The host prints or changes part of a buffer."""
        dice, kind = self.dice, self.buffers[buffer]
        has_gaps = self.dimensions > 1 and not kind.has_rows and dice.one_in(2)
        text = f"{{\nstruct region part = scene_part({buffer}, {int(has_gaps)});\n"
        subarray = self.subarray(buffer, "part")
        if has_gaps:
            text += f"{TYPES[kind.element]} (*grid)[scene_pitch()] = scene_pointer({buffer});\n"
            subarray = ("grid[part.rows.first:part.rows.count]"
                        "[part.columns.first:part.columns.count]")
        clauses = ["if_present" * (not is_present), "async(1)" * self.is_async]
        if dice.one_in(2):
            return (text + directive("update", f"self({subarray})", *clauses) + self.wait
                    + f"scene_print({buffer}, part);\n}}\n")
        return (text + self.wait + f"scene_change({buffer}, part);\n"
                + directive("update", f"device({subarray})", *clauses) + "}\n")

    def enter(self, buffer: int) -> str:
        hint = self.dice.maybe(6, "{partition}", "{broadcast}")
        subarray = self.subarray(buffer, f"hull{buffer}", hint)
        queue = "async(1)" * self.is_async
        if self.dice.one_in(4):
            return (directive("enter data", f"create({subarray})", queue) +
                    directive("update", f"device({self.subarray(buffer, f'hull{buffer}')})", queue))
        return directive("enter data", f"copyin({subarray})", queue)

    def leave(self, buffer: int) -> str:
        subarray, queue = self.subarray(buffer, f"hull{buffer}"), "async(1)" * self.is_async
        if self.dice.one_in(4):
            return (directive("update", f"self({subarray})", queue)
                    + directive("exit data", f"delete({subarray})", queue))
        return directive("exit data", f"copyout({subarray})", self.dice.maybe(4, "finalize"), queue)

    def time_step(self, present: list[int], entered: list[int]) -> str:
        dice, text = self.dice, ""
        kernels = self.kernels + dice.choices(self.kernels, k=len(self.kernels) == 1)
        for site, kernel in enumerate(dice.sample(kernels, len(kernels))):
            text += f"scene_launch({site}, &{kernel.name});\n"
            if dice.one_in(3):
                buffer = dice.randrange(len(self.buffers))
                text += self.update(buffer, buffer in present)
        if entered and dice.one_in(6):
            buffer = dice.choice(entered)
            text += self.leave(buffer) + self.enter(buffer)
        if not dice.one_in(3):
            text += "scene_swap({}, {});\n".format(*dice.sample(range(3), 2))
        return text

    def scene(self, share: float, steps: int) -> str:
        """Each buffer stays on the device with the probability `share`."""
        dice = self.dice
        present = [buffer for buffer in range(len(self.buffers)) if dice.random() < share]
        entered = [buffer for buffer in present if dice.one_in(2)]
        text = f"{{\nscene_begin({sum(1 << buffer for buffer in present)});\n"
        for buffer, kind in enumerate(self.buffers):
            text += (f"{TYPES[kind.element]} *{'*' * kind.has_rows}u{buffer} = "
                     f"scene_pointer({buffer});\n")
            text += f"struct region hull{buffer} = scene_hull({buffer});\n" * (buffer in present)
        text += "".join(map(self.enter, entered))
        held = ", ".join(self.subarray(buffer, f"hull{buffer}") for buffer in present
                         if buffer not in entered)
        text += directive("data", f"copy({held})") if held else ""
        text += (f"{{\nfor (int step = 0; step < {steps}; step++) {{\n"
                 f"{self.time_step(present, entered)}}}\n{self.wait}}}\n")
        return text + "".join(map(self.leave, entered)) + self.wait + "scene_end();\n}\n"

    def routines(self) -> str:
        text = "static const int table_@[] = {2, 0, -1, 3};\n"
        for element in sorted({kind.element for kind in self.kinds} - {"CELL"}):
            text += (directive("routine seq") * self.dice.one_in(2) +
                     f"static int get_{element}_@(const {TYPES[element]} *at) {{ return *at; }}\n"
                     f"static void put_{element}_@({TYPES[element]} *at, int v) {{ *at = v; }}\n")
        return text

    def texts(self) -> tuple[str, str]:
        """The program, and its kernels' twins. Their names end with the seed."""
        kernels = self.routines() + "".join(kernel.text() for kernel in self.kernels)
        kernels = kernels.replace("table[", "table_@[")
        scenes = self.scene(1, 4) + self.scene(0, 2) + self.scene(self.dice.choice([0.5, 1]), 2)
        kinds = ", ".join(f"{{{kind.element}, {kind.has_rows:d}, {kind.holds_indices:d}}}"
                          for kind in self.kinds)
        buffers = ", ".join(str(kind.number) for kind in self.buffers)
        program = (f'#include "scene.h"\n{kernels}static void run_@(void) {{\n{scenes}}}\n'
                   f"const struct program program_@ = {{@, {self.dimensions}, run_@, {{{kinds}}}, "
                   f"{len(self.buffers)}, {{{buffers}}}}};\n")
        twins = f'#include "survey.h"\n{kernels}'
        return (indent(render(program, False)).replace("@", str(self.seed)),
                indent(render(twins, True)).replace("@", str(self.seed)))
