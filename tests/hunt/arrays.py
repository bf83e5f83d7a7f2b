"""A kernel's arrays: how each is declared, named in a clause and subscripted."""
from dataclasses import dataclass

from text import Dice, either

TYPES = {"SCHAR": "signed char", "UCHAR": "unsigned char", "SHORT": "short", "INT": "int",
         "UINT": "unsigned", "LONG": "long", "FLOAT": "float", "DOUBLE": "double",
         "CELL": "struct cell"}
FIELDS = [(".x", "short"), (".y", "double"), (".z", "int")]
# A row and a column. A flat array with one subscript has no row.
Place = tuple[str, str]


@dataclass(frozen=True)
class Kind:
    number: int
    element: str
    has_rows: bool = False
    holds_indices: bool = False


class Array:
    def __init__(self, dice: Dice, number: int, kind: Kind, dimensions: int) -> None:
        self.dice, self.number, self.kind = dice, number, kind
        self.name, self.type = "abcdef"[number], TYPES[kind.element]
        has_matrix = dimensions > 1 and not kind.holds_indices
        self.view = "rows" if kind.has_rows else dice.weigh(
            {"flat": 8, "member": 1, "matrix": 3 * has_matrix})
        self.is_restricted = self.view == "flat" and dice.one_in(8)
        self.accesses: set[str] = set()

    @property
    def pointer(self) -> str:
        return f"{self.name}.v" if self.view == "member" else self.name

    def declaration(self) -> str:
        name, argument = self.name, f"call->arrays[{self.number}]"
        const = "const " if self.accesses == {"READ"} and self.dice.one_in(3) else ""
        declarator = {"flat": f"*{'restrict ' * self.is_restricted}{name}", "rows": f"**{name}",
                      "matrix": f"(*{name})[p]"}.get(self.view)
        if declarator:
            text = f"{const * (self.view == 'flat')}{self.type} {declarator} = {argument}.pointer;"
        else:
            text = f"struct {{ int tag; {self.type} *v; }} {name} = {{1, {argument}.pointer}};"
        return either(f"{text}\nstruct region {name}_in = {argument}.region;\n",
                      f"struct view *{name} = survey_view({self.number});\n")

    def subarray(self, hint: str = "") -> str:
        rows, columns = (f"{self.name}_in.{side}.first:{self.name}_in.{side}.count"
                         for side in ("rows", "columns"))
        if self.view in ("flat", "member"):
            return f"{self.pointer}[{columns}{hint}]"
        return f"{self.name}[{rows}{hint}][{columns if self.view == 'rows' else '0:p'}]"

    def element(self, access: str, place: Place, pitch: str, field: int | None = None) -> str:
        """An lvalue of one field, which is drawn if none is given."""
        self.accesses.add(access)
        row, column = place
        if field is None:
            field = self.dice.randrange(len(FIELDS)) if self.kind.element == "CELL" else 0
        member, kind = FIELDS[field] if self.kind.element == "CELL" else ("", self.type)
        if self.view in ("rows", "matrix"):
            row = row or "0"
            text = f"{self.name}[{row}][{column}]"
        elif row and self.dice.one_in(8):
            text = f"({self.pointer} + {row} * {pitch})[{column}]"
            row, column = "0", f"(__int128)({row} * {pitch}) + {column}"
        else:
            row, column = "0", f"{row} * {pitch} + {column}" if row else column
            text = f"{self.pointer}[{column}]"
        return either(text + member,
                      f"(*({kind} *)survey_touch({self.name}, {access}, {row}, {column}, {field}))")


def near(dice: Dice, i: str, n: str, by: str) -> str:
    """A neighbour of coordinate `i`, of which there are `n`, at the signed distance `by`."""
    moved, step = f"(int){i} + {by}", dice.randint(1, 2)
    return dice.weigh({
        f"({i} + {by})": 12, f"({i} - {step})": 3, f"(({i} + {n} + {by}) % {n})": 4,
        f"(({i} + {step}) % {n})": 2, f"({i} == 0 ? {n} - 1 : {i} - 1)": 1,
        f"({i} + 1 < {n} ? {i} + 1 : 0)": 1, f"({i} > 0 ? {i} - 1 : {i})": 1,
        f"({i} >= {n} - {step} ? {n} - 1 : {i} + {step})": 1, f"clamp({moved}, {n})": 2,
        f"wrap({moved}, {n})": 2, f"least({i} + {step}, {n} - 1)": 1, f"most({moved}, 0)": 1,
        f"abs((int)({moved}))": 1, f"((({i} + {by}) % {n} + {n}) % {n})": 1,
        f"(({i} - {step}) % {n})": 0.5, f"(({i} + {by}) & ({n} - 1))": 0.5,
        f"(int)fmin(fmax((int)({moved}), 0), {n} - 1)": 0.5})


def one_to_one(dice: Dice, i: str, n: str) -> str:
    """A function of the coordinate that most often gives each iteration its own element."""
    return dice.weigh({
        f"({i} + 1)": 2, f"({i} + o)": 3, f"({n} - 1 - {i})": 3, f"(2 * {i})": 2,
        f"(2 * {i} + 1)": 2, f"(s * {i} + h)": 2, f"(({i} + h) % {n})": 2, f"({i} ^ 1)": 1,
        f"(({i} + {n} / 2) % {n})": 1, f"({i} * 7 % {n})": 1, f"(-(long){i})": 0.5,
        f"({i} / 2 + {i} % 2 * (({n} + 1) / 2))": 1, f"({i} + {i} / 4)": 1, f"({i} << 1 | 1)": 0.5,
        f"({i} < {n} / 2 ? {i} : {i} + 3)": 1, f"({i} / s * (s + 1) + {i} % s)": 1,
        f"(o * {i})": 0.5, f"(({i} >> 2 << 3) + ({i} & 3))": 0.5, f"({i} | 64)": 0.2})


def many_to_one(dice: Dice, i: str, n: str) -> str:
    return dice.choice([
        f"({i} / 2)", f"({i} / s)", f"(({i} + 1) >> 1)", f"({i} % 3)", f"({i} & ~3)", "0", "h",
        f"({n} - 1)", f"({i} * {i} % {n})", f"(unsigned char)({i} + 250)", f"({i} - {i} % s)",
        f"(signed char)({i} + 120)", f"(((int){i} - 5) / 3)", f"(((int){i} - 7) % 4)",
        f"(((int){i} - 3) >> 1)", f"(int)floor({i} * 0.5)", f"(int)({i} * 0.75f)", f"({i} > h)",
        f"table[{i} & 3]", f"({i} + table[{i} & 3])", f"(2 * {i} % {n})", f"({i} * s / 3)",
        f"({i} & -{i})", f"((unsigned)({i} - 1) % 8)", f"labs((long){i} - (long)({n} / 2))"])
