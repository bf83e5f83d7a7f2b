"""The statements of a loop's body.

Every value is an int of at most 2^22 in size, which the survey checks of what is loaded. So the
arithmetic is defined and exact, and any right compiler gives the same result.
"""
from dataclasses import dataclass, field

from arrays import FIELDS, Array, Place, many_to_one, near, one_to_one
from text import Dice, directive, either

LOCAL_TYPES = ["unsigned char", "short", "int", "int", "long", "float", "double"]
# The type, the first value, and the update with a value v of under 1,000 in size.
REDUCTIONS = [
    ("+", "long", "5", "{r} += {v}"), ("+", "double", "0", "{r} = {r} + {v}"),
    ("+", "int", "-1", "{r} -= {v}"), ("+", "float", "2", "{r} += {v} % 4"),
    ("+", "unsigned char", "9", "{r} += {v}"), ("max", "float", "0", "{r} = fmax({r}, {v})"),
    ("max", "int", "-2000", "{r} = most({r}, {v})"), ("^", "int", "3", "{r} ^= {v}"),
    ("min", "short", "500", "{r} = least({r}, {v})"), ("|", "long", "0", "{r} |= {v} & 77"),
    ("*", "unsigned", "3", "{r} *= {v} | 1"), ("&&", "int", "1", "{r} = ({v} != 7) && {r}")]
ATOMICS = ["{x} += abs({v} % 9)", "{x}++", "{x} = {x} + abs({v} % 5)"]
# In any order, the same tickets are drawn.
TICKET = "{v} = {x}++"
INTEGER_ATOMICS = ["{x} |= {v} & 255", "{x} ^= {v} & 63"]


@dataclass
class Scope:
    """What the statements at one place may use."""
    # An expression, and the size that it runs up to, for each dimension.
    coordinates: list[tuple[str, str]]
    counters: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)
    assignable: list[str] = field(default_factory=list)
    may_leave: bool = False

    def inside(self, counter: str, is_promised: bool) -> "Scope":
        return Scope(self.coordinates, [*self.counters, counter], self.variables,
                     [] if is_promised else self.assignable, not is_promised)


class Body:
    def __init__(self, dice: Dice, sizes: dict[str, str], outputs: list[Array],
                 inputs: list[Array], indices: Array | None) -> None:
        self.dice, self.sizes = dice, sizes
        self.outputs, self.inputs, self.indices = outputs, inputs, indices
        # A tame kernel has narrow footprints, which one wild subscript would hide.
        self.wildness = dice.choice([0, 0.3, 1, 3])
        self.names = 0
        self.reductions: list[tuple[str, str]] = []
        self.atomic = ""
        self.transposed = {array for array in outputs + inputs if dice.one_in(7)}
        self.homes: dict[tuple[Array, str], Place] = {}

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def looked_up(self, i: str) -> str:
        assert self.indices
        return self.indices.element("READ", ("", i), "")

    def coordinate(self, scope: Scope, i: str, n: str, is_write: bool) -> str:
        dice, wild = self.dice, self.wildness
        counter = dice.choice(scope.counters) if scope.counters else ""
        how = dice.weigh({"same": 10 if is_write else 5, "near": 0.7 if is_write else 6,
                          "own": 2 * wild + 1, "shared": 0 if is_write else wild,
                          "counter": bool(counter) * (1 if is_write else 3), "skewed": wild / 3,
                          "index": 4 * bool(self.indices), "data": (not is_write) * wild / 6})
        if how == "near":
            by = dice.choice(["1", "-1", "2", "-2", "o", "h", "-(int)h"])
            return near(dice, i, n, f"(int){counter}" if counter and dice.one_in(2) else by)
        if how == "own":
            inner = near(dice, i, n, "1") if dice.one_in(8) else i
            return one_to_one(dice, inner, n)
        if how == "shared":
            return many_to_one(dice, near(dice, i, n, "o") if dice.one_in(4) else i, n)
        if how == "counter":
            return dice.choice([counter, f"({i} + {counter})", f"({i} * s + {counter})"])
        if how == "skewed":
            return f"({i} {dice.choice('+-')} {dice.choice(scope.coordinates)[0]})"
        if how == "index":
            return dice.weigh({self.looked_up(counter or i): 4, f"({self.looked_up(i)} + 1)": 1,
                               self.looked_up(near(dice, i, n, "1")): 1,
                               f"({self.looked_up(i)} % {n})": 1})
        if how == "data":
            return f"(abs({self.load(scope, self.plain(scope.coordinates))}) % {n})"
        return i

    def plain(self, coordinates: list[tuple[str, str]]) -> Place:
        *outer, (column, _) = coordinates
        if len(outer) == 2:
            return f"({outer[0][0]} * {self.sizes['n']} + {outer[1][0]})", column
        return outer[0][0] if outer else "", column

    def place(self, scope: Scope, array: Array, is_write: bool = False) -> Place:
        moved = [(self.coordinate(scope, i, n, is_write), n) for i, n in scope.coordinates]
        if not is_write and array.view in ("flat", "member") and self.dice.one_in(10):
            return "", self.dice.choice(moved)[0]
        if array in self.transposed and len(moved) > 1:
            if array.view in ("flat", "member") and len(moved) == 2:
                return "", f"{moved[1][0]} * {self.sizes['n']} + {moved[0][0]}"
            moved[:2] = moved[1::-1]
        return self.plain(moved)

    def home(self, scope: Scope, array: Array) -> Place:
        """Where an iteration writes: mostly one place, or few calls would be valid."""
        if self.dice.one_in(8):
            return self.place(scope, array, True)
        key = array, str(scope.coordinates)
        if key not in self.homes:
            self.homes[key] = self.place(Scope(scope.coordinates), array, True)
        return self.homes[key]

    def load(self, scope: Scope, place: Place | None = None) -> str:
        array = self.dice.choice(self.inputs)
        if not place and self.outputs and self.dice.one_in(8):
            array = self.dice.choice(self.outputs)
            place = self.home(scope, array)
        element = array.element("READ", place or self.place(scope, array), self.sizes["p"])
        if array.kind.element != "CELL" and self.dice.one_in(12):
            return either(f"get_{array.kind.element}_@(&{element})", f"(int){element}")
        return f"(int){element}"

    def value(self, scope: Scope, depth: int = 1) -> str:
        dice = self.dice
        if depth == 0:
            if not dice.one_in(4):
                return self.load(scope)
            names = [i for i, _ in scope.coordinates] + scope.counters + 2 * scope.variables
            return f"(int){dice.choice([*names, 'o', '7'])}"
        how = dice.weigh({"sum": 8, "other": 4, "choice": 1.5})
        a, b = self.value(scope, dice.randrange(depth)), self.value(scope, depth - 1)
        if how == "sum":
            return f"(({a} {dice.choice('+-')} {dice.randint(1, 3)} * {b}) % 1000)"
        if how == "choice":
            return f"({self.test(scope)} ? {a} : {b})"
        return dice.choice([
            f"(int)((long){a} * {b} % 997)", f"abs(({a} - {b}) / 2)", f"({a} & {b} & 1023)",
            f"({a} / (abs({b}) + 1))", f"({a} >> ({b} & 3))", f"(int)fmax({a}, {b} * 0.5)",
            f"((int)sqrtf(abs({a} % 1000)) - {b} % 9)", f"(int)({a} % ({b} | 1L))",
            f"(__builtin_popcount({a}) + ({b} < 300))", f"(int)ldexp({a}, -({b} & 3))",
            f"(int)((unsigned){a} / 5000u + (unsigned char){b})"])

    def test(self, scope: Scope) -> str:
        dice = self.dice
        (i, n), (j, _) = dice.choice(scope.coordinates), dice.choice(scope.coordinates)
        if scope.counters and dice.one_in(2):
            j = dice.choice(scope.counters)
        if dice.one_in(3):
            a = self.value(scope, 0)
            simple = dice.choice([f"{a} % 3 == 0", f"{a} > 60", f"{a} & 1", f"{a} * 0.5 >= {i}"])
        else:
            simple = dice.choice([
                f"{i} == 0", f"{i} > h", f"{i} < {n} - 1", f"{i} % 2", f"({i} + {j} + h) % 2",
                f"{i} != {n} / 2", f"{i} + o >= 0", f"(unsigned)({i} - 2) < {n} / 2", f"{i} <= {j}",
                f"{i} % s == 0", f"2 * {i} + 1 < {n}", f"{i} == {n} - 1", f"{i} + {j} < {n}", "h",
                f"{i} - 1 < {n} - 2", f"{i} != {j} + 1", f"!({i} & 4)", f"{i} / 3 == s", "o > 0"])
        if dice.one_in(4):
            return f"(({simple}) {dice.choice(['&&', '||'])} {self.test(scope)})"
        return f"({simple})"

    def store(self, scope: Scope, value: str, array: Array | None = None) -> str:
        array = array or self.dice.choice(self.outputs)
        if array.kind.element == "UINT" or array.kind.holds_indices:
            value = f"(abs({value}) % {self.sizes['n'] if array.kind.holds_indices else 1000})"
        if self.atomic and array is self.outputs[0]:
            place = self.place(scope, array)
            name = self.fresh("t")
            update = self.atomic.format(x=array.element("ATOMIC", place, self.sizes["p"]), v=name)
            if self.atomic == TICKET:
                return (f"{{\nint {name};{directive('atomic capture')}\n{update};\n"
                        f"{self.reduce(name, self.reductions[0])}}}\n")
            return (f"{{\nint {name} = {value};{directive('atomic', self.dice.maybe(2, 'update'))}"
                    f"\n{update};\n}}\n")
        place = self.home(scope, array)
        if self.dice.one_in(4) and not array.kind.holds_indices:
            return f"{array.element('UPDATE', place, self.sizes['p'])} += {value} % 100;\n"
        element = array.element("WRITE", place, self.sizes["p"])
        if array.kind.element != "CELL" and self.dice.one_in(12):
            return either(f"put_{array.kind.element}_@(&{element}, {value});\n",
                          f"{element} = {value};\n")
        return f"{element} = {value};\n"

    def copy(self, scope: Scope) -> str:
        """A whole element, from one of two arrays."""
        target = self.outputs[-1]
        sources = [array for array in self.inputs if array.kind.element == target.kind.element]
        if not sources or self.atomic:
            return self.store(scope, self.value(scope))
        pitch, to, test = self.sizes["p"], self.home(scope, target), self.test(scope)
        choices = [(array, self.place(scope, array)) for array in self.dice.choices(sources, k=2)]
        kernel, twin = "", ""
        for number in range(len(FIELDS) if target.kind.element == "CELL" else 1):
            one, other = (array.element("READ", at, pitch, number) for array, at in choices)
            left = target.element("WRITE", to, pitch, number)
            right = f"({test} ? &{one} : &{other})"
            kernel = kernel or f"__builtin_memmove(&{left}, {right}, sizeof({target.type}));\n"
            twin += f"{left} = *{right};\n"
        if target.kind.element != "CELL":
            return twin
        return either(kernel, f"{{\n{twin}}}\n") \
            if target not in sources else self.store(scope, self.value(scope))

    def inner_range(self, scope: Scope, k: str) -> str:
        dice = self.dice
        i, n = dice.choice(scope.coordinates)
        ranges = {f"{k} = 0; {k} < {dice.randint(1, 4)}; {k}++": 3.0,
                  f"{k} = -(int)h; {k} <= (int)h; {k}++": 3, f"{k} = -1; {k} <= 1; {k}++": 2,
                  f"{k} = 0; {k} < {self.sizes['m']}; {k}++": 2,
                  f"{k} = 0; {k} < {i} % 5; {k}++": 1,
                  f"{k} = s; {k} > 0; {k}--": 1, f"{k} = 1; {k} < {n}; {k} += 5": 0.5,
                  f"{k} = most((long){i} - 2, 0); {k} < least({i} + 3, {n}); {k}++": 1}
        how = dice.weigh({"plain": 12, "sparse": 12 * bool(self.indices), "loaded": 1})
        if how == "sparse":
            return f"{k} = {self.looked_up(i)}; {k} < (int){self.looked_up(f'{i} + 1')}; {k}++"
        if how == "loaded":
            return f"{k} = 0; {k} < {self.load(scope)} % 4; {k}++"
        return dice.weigh(ranges)

    def product(self, scope: Scope, may_promise: bool) -> tuple[str, str]:
        """A loop that sums, as in a product of matrices or a convolution; and its value."""
        dice, k, total = self.dice, self.fresh("k"), self.fresh("sum")
        kind = dice.choice(["long", "double", "unsigned"])
        inner = scope.inside(k, True)
        (i, _), (j, _) = scope.coordinates[-2:] * (2 // len(scope.coordinates[-2:]))
        if dice.one_in(2) or len(scope.coordinates) == 1:
            header, factors = self.inner_range(scope, k), [self.load(inner), self.load(inner)]
        else:
            header = f"{k} = 0; {k} < {self.sizes['m']}; {k}++"
            factors = [self.load(inner, (i, k)), self.load(inner, dice.choice([(k, j), (j, k)]))]
        loop = directive("loop", dice.maybe(2, "vector"), f"reduction(+:{total})")
        # A loop directive needs a bound that is a loop's invariant.
        is_marked = may_promise and dice.one_in(2) and "\x01" not in header
        term = f"({kind})({factors[0]} % 4096) * {factors[1]}" if dice.one_in(2) else \
            f"({kind}){factors[0]} * {factors[1]}"
        return (f"{kind} {total} = 0;\n{loop * is_marked}for (int {header}) {{\n"
                f"{either('', 'survey_step();')}{total} += {term};\n"
                + either("", f"survey_require(labs((long){total}) < 1L << 46);") + "}\n",
                f"(int)((long){total} % 1000)")

    def through_private_array(self, scope: Scope) -> str:
        k, name = self.fresh("k"), self.fresh("w")
        value = self.value(scope.inside(k, False))
        return (f"{{\n{self.dice.choice(LOCAL_TYPES)} {name}[{self.dice.choice([4, 4, 1100])}];\n"
                f"for (int {k} = 0; {k} < 4; {k}++)\n{name}[{k}] = {value};\n"
                + self.finish(scope, f"(int){name}[{self.value(scope, 0)} & 3]") + "}\n")

    def with_computed_index(self, scope: Scope, depth: int) -> str:
        """A block whose subscripts may use what a search, a branch or a second counter left."""
        dice, k, q = self.dice, self.fresh("k"), self.fresh("q")
        (i, n), step = dice.choice(scope.coordinates), either("", "survey_step();")
        inner = scope.inside(q, False)
        found = Scope(scope.coordinates, inner.counters, scope.variables, scope.assignable,
                      scope.may_leave)
        start = f"{dice.choice(['int', 'int', 'long', 'unsigned', 'short'])} {q} = "
        how = dice.randrange(5)
        if how == 0:
            text = (f"{start}0;\nfor (int {self.inner_range(scope, k)}) {{\n{step}"
                    f"{self.block(inner, depth)}{q} += {dice.choice('12sh')};\n}}\n")
        elif how == 1:
            text = (f"{start}0;\ndo {{\n{step}{self.block(inner, depth)}}} "
                    f"while (++{q} {dice.choice(['< h', '< 3', '!= s', f'<= {i} % 3'])});\n")
        elif how == 2:
            text = (f"{start}0;\nwhile ({q} < {dice.choice('3s')} && {self.test(inner)})\n{q}++;\n"
                    + self.block(found, depth))
        else:
            other = near(dice, i, n, "o") if how == 3 else dice.choice(["1", "s", f"{n} - 1"])
            text = (f"{start}{i if how == 3 else 0};\nif {self.test(scope)}\n{q} = {other};\n"
                    + self.block(found, depth))
        return f"{{\n{text}}}\n"

    def reduce(self, value: str, reduction: tuple[str, str] | None = None) -> str:
        name, update = reduction or self.dice.choice(self.reductions)
        if name.startswith("bins"):
            part = self.fresh("t")
            bin = f"{name}[{part} & 3]"
            return f"{{\nint {part} = {value} % 1000;\n{update.format(r=bin, v=part)};\n}}\n"
        return update.format(r=name, v=f"({value} % 1000)") + ";\n"

    def finish(self, scope: Scope, value: str) -> str:
        return self.store(scope, value) if self.outputs else self.reduce(value)

    def statement(self, scope: Scope, depth: int, may_promise: bool) -> str:
        dice = self.dice
        how = dice.weigh({"store": 5, "assign": 5 * bool(scope.assignable), "if": 4 * bool(depth),
                          "reduce": 3 * bool(self.reductions), "loop": 2 * bool(depth),
                          "switch": 0.4 * bool(depth), "leave": 2 * scope.may_leave,
                          "product": 2 * bool(depth), "private": 0.3, "computed": 1.5 * bool(depth),
                          "copy": 0.7 * bool(self.outputs)})
        if how == "if":
            text = f"if {self.test(scope)} {self.block(scope, depth - 1)}"
            return text + (f"else {self.block(scope, depth - 1)}" if dice.one_in(3) else "")
        if how == "switch":
            one, two, three = (self.block(scope, 0) for _ in range(3))
            return (f"switch ({self.value(scope, 0)} % 5) {{\ncase 0: {one}case 3: {two}break;\n"
                    f"case 1: break;\ndefault: {three}}}\n")
        if how == "loop":
            k, kind = self.fresh("k"), dice.weigh({"int": 5, "long": 1, "unsigned": 1, "short": 1})
            return (f"for ({kind} {self.inner_range(scope, k)}) {{\n{either('', 'survey_step();')}"
                    f"{self.block(scope.inside(k, False), depth - 1)}}}\n")
        if how == "leave":
            return f"if {self.test(scope)} {dice.choice(['break', 'continue'])};\n"
        if how == "product":
            text, value = self.product(scope, may_promise)
            return f"{{\n{text}{self.finish(scope, value)}}}\n"
        if how == "computed":
            return self.with_computed_index(scope, depth - 1)
        if how == "private":
            return self.through_private_array(scope)
        if how == "copy":
            return self.copy(scope)
        value = self.value(scope, dice.randint(1, 2))
        if how == "assign":
            variable = dice.choice(scope.assignable)
            return f"{variable} = ((int){variable} + {value}) % 1000;\n"
        return self.reduce(value) if how == "reduce" else self.finish(scope, value)

    def block(self, scope: Scope, depth: int) -> str:
        count = self.dice.weigh({1: 3, 2: 1})
        return "{\n" + "".join(self.statement(scope, depth, False) for _ in range(count)) + "}\n"

    def iteration(self, scope: Scope, may_promise: bool) -> str:
        dice = self.dice
        count = dice.weigh({0: 4, 1: 5, 2: 2, 3: 0.5})
        if not count:
            return self.finish(scope, self.value(scope, dice.randint(1, 2)))
        if dice.one_in(2) and not scope.assignable:
            return "".join(self.statement(scope, 1, may_promise) for _ in range(count))
        name = self.fresh("v")
        text = f"{dice.choice(LOCAL_TYPES)} {name} = {self.value(scope, 0)};\n"
        scope = Scope(scope.coordinates, scope.counters, [*scope.variables, name],
                      [*scope.assignable, name])
        text += f"if {self.test(scope)} continue;\n" if dice.one_in(8) else ""
        for _ in range(count):
            text += self.statement(scope, dice.randint(1, 2), may_promise)
        return text + self.finish(scope, f"(int){name}")
