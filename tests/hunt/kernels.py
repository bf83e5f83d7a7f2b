"""A function with one compute construct: its loops, its clauses, and its twin for the survey."""
from arrays import Array, Kind
from bodies import ATOMICS, INTEGER_ATOMICS, REDUCTIONS, TICKET, Body, Scope
from text import Dice, directive, either

COUNTER_TYPES = {"int": 10.0, "long": 3, "unsigned": 2, "unsigned long": 2, "short": 0.5,
                 "unsigned char": 0.3}
SIZE_TYPES = {"int": 8.0, "long": 2, "unsigned": 1, "unsigned long": 1}
FAR = {"long": "(1L << 40)", "unsigned long": "(1UL << 63)", "unsigned": "0x7ffffff8u",
       "int": "-1000"}


class Kernel:
    def __init__(self, dice: Dice, name: str, dimensions: int, kinds: list[Kind],
                 is_async: bool) -> None:
        self.dice, self.name, self.dimensions, self.is_async = dice, name, dimensions, is_async
        self.construct = dice.weigh({"parallel": 12, "kernels": 7, "serial": 0.5})
        self.has_shape = dice.one_in(8)
        self.sizes = {size: f"g->{size}" if self.has_shape else size for size in "lnmp"}
        self.declarations = ""
        self.needs: dict[Array, list[str]] = {}
        self.reduction_clauses: list[str] = []
        self.results: list[str] = []
        self.choose_arrays(kinds)
        self.choose_reductions()

    def choose_arrays(self, kinds: list[Kind]) -> None:
        dice = self.dice
        self.arrays: list[Array] = []

        def add(kind: Kind) -> Array:
            self.arrays.append(Array(dice, len(self.arrays), kind, self.dimensions))
            return self.arrays[-1]

        data = [kind for kind in kinds if not kind.holds_indices]
        outputs = [add(dice.choice(data)) for _ in range(dice.weigh({0: 0.6, 1: 8, 2: 2}))]
        inputs = [add(dice.choice(data)) for _ in range(dice.weigh({1: 2, 2: 1}))]
        if outputs and dice.one_in(3 if self.construct == "kernels" else 12):
            inputs += [outputs[0]] * 2
        indices = add(kinds[-1]) if kinds[-1].holds_indices and not dice.one_in(3) else None
        if indices and dice.one_in(4):
            outputs, indices = [*outputs, indices], None
        self.body = Body(dice, self.sizes, outputs, inputs, indices)
        if outputs and not outputs[0].kind.holds_indices and dice.one_in(8):
            is_integer = outputs[0].kind.element not in ("FLOAT", "DOUBLE", "CELL")
            self.body.atomic = dice.choice(ATOMICS + INTEGER_ATOMICS * is_integer)

    def choose_reductions(self) -> None:
        dice = self.dice
        for number in range(dice.weigh({0: 8 * bool(self.body.outputs), 1: 2, 2: 0.7})):
            operator, kind, first, update = dice.choice(REDUCTIONS)
            if dice.one_in(6):
                name = f"bins{number}"
                self.declarations += f"{kind} {name}[4] = {{{', '.join([first] * 4)}}};\n"
                self.results += [f"{name}[{bin}]" for bin in range(4)]
            else:
                name = f"total{number}"
                self.declarations += f"{kind} {name} = {first};\n"
                self.results.append(name)
            self.body.reductions.append((name, update))
            self.reduction_clauses.append(f"reduction({operator}:{name})")
        if self.body.atomic and self.body.reductions and dice.one_in(2):
            self.body.atomic = TICKET

    def header(self, i: str, n: str, outer: str) -> tuple[str, str]:
        """The head of a loop over about `n` values, and the coordinate that it gives."""
        dice = self.dice
        kind = dice.weigh(COUNTER_TYPES)
        low = dice.weigh({"0": 10, "1": 4, "h": 2, "o": 0.5, f"{n} / 2": 0.5, "2": 0.5,
                          outer or "3": 1.5 if outer else 0.2})
        high = dice.weigh({n: 10, f"{n} - 1": 4, f"{n} - h": 2, f"{n} / 2": 1, "s": 0.3,
                           f"{outer or 0} + 1": 1.5 if outer else 0.2})
        step, coordinate = dice.weigh({"1": 12, "2": 1.5, "3": 0.5, "s": 1}), i
        # OpenACC's loops are monotonic, so the index must not wrap round past its bound.
        step = "1" if kind == "unsigned char" else step
        if kind in FAR and dice.one_in(14):
            low, high = f"{FAR[kind]} + ({kind})({low})", f"{FAR[kind]} + ({kind})({high})"
            coordinate = f"({i} - {FAR[kind]})"
        declared = f"{kind} "
        if dice.one_in(10):
            self.declarations, declared = f"{self.declarations}{kind} {i};\n", ""
        may_differ = step == "1" and kind in FAR and dice.one_in(8)
        if dice.one_in(6):
            move = dice.choice([f"{i}--", f"--{i}"]) if step == "1" else f"{i} -= {step}"
            if "unsigned" in kind or dice.one_in(3):
                test = f"{i} {'!=' if may_differ else '>'} {low}"
                return f"for ({declared}{i} = {high}; {test}; {move})", f"({coordinate} - 1)"
            return f"for ({declared}{i} = {high} - 1; {i} >= {low}; {move})", coordinate
        move = dice.choice([f"{i}++", f"++{i}"]) if step == "1" else dice.choice(
            [f"{i} += {step}", f"{i} = {i} + ({kind}){step}" if kind in FAR else f"{i} += {step}"])
        test = f"{i} != {high}" if may_differ else dice.weigh(
            {f"{i} < {high}": 8, f"{i} <= {high} - 1": 2, f"{high} > {i}": 1})
        return f"for ({declared}{i} = {low}; {test}; {move})", coordinate

    def loops(self) -> tuple[list[str], list[tuple[str, str]], bool]:
        """The loops' heads from the outside in, the coordinates, and whether they make a box."""
        dice = self.dice
        extents = [self.sizes[size] for size in ["n", "nm", "lnm"][self.dimensions - 1]]
        coordinates = [(dice.choice(["0", "h", f"({n} - 1)"]), n) for n in extents]
        moving = list(range(self.dimensions))
        if self.dimensions > 1 and dice.one_in(8):
            n, m = extents[-2:]
            head, t = self.header(self.body.fresh("i"), f"({n} * {m})", "")
            coordinates[-2:] = [(f"({t} / {m})", n), (f"({t} % {m})", m)]
            return [head], coordinates, True
        if self.dimensions > 1 and dice.one_in(8):
            moving.remove(dice.choice(moving))
        if dice.one_in(4):
            dice.shuffle(moving)
        heads, outer, is_box = [], "", True
        for axis in moving:
            head, coordinate = self.header(self.body.fresh("i"), extents[axis], outer)
            is_box &= not outer or outer not in head
            heads.append(head)
            coordinates[axis], outer = (coordinate, extents[axis]), coordinate
        return heads, coordinates, is_box

    def loop_clauses(self, count: int, is_box: bool) -> list[tuple[str | None, bool]]:
        """For each loop, its directive's clauses if it has one, and whether that is a promise."""
        dice, in_kernels = self.dice, self.construct == "kernels"
        if self.construct == "serial":
            return [(None, False)] * count
        promise = "independent" if in_kernels or dice.one_in(5) else ""
        if count > 1 and is_box and dice.one_in(3):
            joined = dice.randint(2, count)
            how = dice.weigh({f"collapse({joined})": 4, f"tile({', '.join('483'[:joined])})": 1})
            is_promised = not dice.one_in(4)
            return [(f"{how} {promise if is_promised else 'auto'}", is_promised),
                    *[(None, is_promised)] * (joined - 1), *[(None, False)] * (count - joined)]
        clauses: list[tuple[str | None, bool]] = []
        for level in ["gang", "worker", "vector"][:count]:
            how = dice.weigh({"promised": 3 if in_kernels or clauses else 20, "seq": 0.5, "auto": 2,
                              "none": 6 if in_kernels else 3 * bool(clauses)})
            text = {"promised": f"{dice.maybe(3, level)} {promise}", "none": None}.get(how, how)
            clauses.append((text, how == "promised"))
        return clauses

    def at_edge(self, coordinates: list[tuple[str, str]], inner: list[str]) -> Scope:
        """The scope just outside the loops with the heads `inner`."""
        counters = [head.split(" = ")[0].split()[-1].lstrip("(") for head in inner]
        return Scope([(self.dice.choice(["0", n]) if any(name in i for name in counters) else i, n)
                      for i, n in coordinates])

    def beside(self, edge: Scope, scope: Scope, may_promise: bool) -> tuple[str, str]:
        """Statements before and after an inner loop, which may add a variable to its scope."""
        dice, body = self.dice, self.body
        if dice.one_in(2):
            statement = body.finish(edge, body.value(edge))
            return (statement, "") if dice.one_in(2) else ("", statement)
        text, value = body.product(edge, may_promise) if dice.one_in(2) else ("", body.value(edge))
        scope.variables.append(body.fresh("r"))
        return f"{text}int {scope.variables[-1]} = {value};\n", ""

    def outer_scalar(self, scope: Scope, clauses: list[tuple[str | None, bool]]) -> str:
        """Adds a variable from outside the construct to the scope, and gives its first use."""
        name, (words, is_promised) = self.body.fresh("x"), clauses[-1]
        start = f"{name} = {self.body.value(scope, 0)};\n"
        if words is not None and is_promised:
            clauses[-1] = f"{words} private({name})", True
        elif self.construct == "kernels" and all(words is None for words, _ in clauses):
            self.results.append(name)
            start = self.dice.choice(["", start, f"if {self.body.test(scope)}\n{start}"])
        else:
            return ""
        self.declarations += f"int {name} = 3;\n"
        scope.variables.append(name)
        scope.assignable.append(name)
        return start

    def nest(self, combined_with: str = "", variables: tuple[str, ...] = ()) -> str:
        dice = self.dice
        heads, coordinates, is_box = self.loops()
        clauses = self.loop_clauses(len(heads), is_box)
        is_joined = "(" in (clauses[0][0] or "")
        is_shared_out = any("vector" in (text or "") for text, _ in clauses)
        may_promise = self.construct == "parallel" and not is_shared_out
        scope = Scope(coordinates, variables=list(variables))
        around = [self.beside(self.at_edge(coordinates, heads[level:]), scope, may_promise)
                  if level < len(heads) and not is_joined and dice.one_in(4) else ("", "")
                  for level in range(1, len(heads) + 1)]
        text = self.outer_scalar(scope, clauses) if dice.one_in(6) else ""
        text += self.body.iteration(scope, may_promise)
        for level in reversed(range(len(heads))):
            words, is_promised = clauses[level]
            step = f"survey_{'next' if is_promised else 'step'}();\n"
            if is_joined and level < len(heads) - 1:
                text = either("", f"{{\n{step}") + text + either("", "}\n")
            else:
                text = f"{{\n{either('', step)}{text.join(around[level])}}}\n"
            text = f"\n{heads[level]} {text}"
            if is_promised:
                text = either("", "{ survey_enter();") + text + either("", "survey_leave(); }\n")
            if level == 0 and combined_with:
                text = directive(self.construct, "loop", words or "", combined_with,
                                 *self.reduction_clauses) + text
            elif words is not None:
                text = directive("loop", words, *self.reduction_clauses) + text
        return text

    def second_nest(self) -> str:
        """Loops that read the totals of the first. Only in `kernels` are those whole by then."""
        totals = [f"((long){name} % 100)" for name in self.results if "total" in name]
        self.body.reductions, self.reduction_clauses = [], []
        return self.nest(variables=tuple(totals))

    def sequence(self) -> str:
        """The statements of a construct that is not one loop."""
        dice, body = self.dice, self.body
        text = self.nest()
        if dice.one_in(4):
            corner = Scope([("h", self.sizes["n"])] * self.dimensions)
            text += body.finish(corner, body.value(corner))
        if self.construct == "kernels" and body.outputs and body.atomic != TICKET:
            text += self.second_nest() if dice.one_in(2) else ""
        swappable = [(one, other) for one in body.outputs for other in body.inputs
                     if one is not other and (one.kind, one.view) == (other.kind, other.view)
                     and one.view in ("flat", "matrix")
                     and not one.is_restricted and not other.is_restricted]
        if swappable and dice.one_in(2):
            one, other = swappable[0]
            for array in (one, other):
                array.accesses.add("UPDATE")
            text += (f"__typeof__({one.name}) was = {one.name};\n{one.name} = {other.name};\n"
                     f"{other.name} = was;\n")
        elif not dice.one_in(3):
            return text
        return f"for (int step = 0; step < s; step++) {{\n{text}}}\n"

    def data_clause(self, array: Array) -> str:
        dice, needs = self.dice, self.needs.setdefault(array, [])
        needs += ["WHOLE_ROWS"] * (array.view == "matrix") + ["UNALIASED"] * array.is_restricted
        how = dice.weigh({"copy": 4, "copyin": 12 * (array.accesses <= {"READ"}), "present": 0.7,
                          "copyout": 2 * (array.accesses == {"WRITE"}),
                          "": 0.7 * (array.view in ("flat", "matrix"))})
        needs += {"copyout": ["COPIED_OUT"], "present": ["PRESENT"],
                  "": ["PRESENT", "IMPLICIT"]}.get(how, [])
        holder = f"copyin({array.name}) " if array.view == "member" else ""
        return how and f"{holder}{how}({array.subarray(dice.maybe(20, '{broadcast}'))})"

    def region(self) -> str:
        dice = self.dice
        is_one_loop = self.construct != "serial" and not dice.one_in(5)
        # The data clauses are known only once the accesses are.
        if is_one_loop and not (self.construct == "kernels" and dice.one_in(2)):
            text = self.nest("CLAUSES")
        else:
            one_gang = ["num_gangs(1)", *self.reduction_clauses] * (self.construct == "parallel")
            text = directive(self.construct, "CLAUSES", *one_gang,
                             *self.reduction_clauses * (self.construct == "serial"))
            inside = self.nest() if is_one_loop else self.sequence()
            text += inside if is_one_loop and not dice.one_in(3) else f"{{\n{inside}}}\n"
        data = " ".join(self.data_clause(array) for array in self.arrays)
        data += " copyin(g[0:1])" * self.has_shape
        queue = dice.choice(["async(1)", "async(1)", "wait(1)"]) if self.is_async else ""
        on_stack = self.results or self.has_shape or any(a.view == "member" for a in self.arrays)
        wait = directive("wait") if self.is_async else ""
        if data.strip() and dice.one_in(12):
            return f"{wait}{directive('data', data)}{{\n{text.replace('CLAUSES', queue)}{wait}}}\n"
        return text.replace("CLAUSES", f"{data} {queue}") + (wait if on_stack else "")

    def text(self) -> str:
        """The function, and in the program also its `struct kernel`."""
        region, kind = self.region(), self.dice.weigh(SIZE_TYPES)
        sizes = ", ".join(f"{size} = call->{size}" for size in "lnmpsh")
        shape = (f"struct {{ {kind} l, n, m, p; }} shape = {{l, n, m, p}}, *g = &shape;\n"
                 * self.has_shape)
        arrays = ", ".join(f"{{{array.kind.number}, {' | '.join(self.needs[array]) or 0}}}"
                           for array in self.arrays)
        twin = f"void survey_{self.name}(const struct call *call)"
        return (either(f"static void run_{self.name}(const struct call *call)", twin)
                + f" {{\n{kind} {sizes};\nint o = call->o;\n{shape}"
                + "".join(array.declaration() for array in self.arrays) + self.declarations + region
                + either("".join(f"scene_report({result});\n" for result in self.results)) + "}\n"
                + either(f"__attribute__((weak)) {twin};\nstatic const struct kernel {self.name} = "
                         f"{{run_{self.name}, survey_{self.name}, {len(self.arrays)}, "
                         f"{{{arrays}}}}};\n"))
