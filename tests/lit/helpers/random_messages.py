"""Prints an MPI program of random regions, which call MPI inside nested loops and conditions.

    random_messages.py SEED COUNT

Every rank takes the same way to a call, so its plain MPI build cannot deadlock. The values that are
live across the calls differ between ranks.
"""
import random
import sys

START = """#include <mpi.h>
#include <stdio.h>

enum { N = 6, M = 8 };
static int rank, size;
static long a[N][M], b[N][M];

#pragma acc routine seq
static long pass(long value, int tag, int to, int from) {
  long got;
  MPI_Sendrecv(&value, 1, MPI_LONG, to, tag, &got, 1, MPI_LONG, from, tag, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  return got;
}

#pragma acc routine seq
static long relay(long value, int hops, int tag, int to, int from) {
  for (int hop = 0; hop < hops; hop++)
    value = (pass(value, tag, to, from) * 3 + value) % 1009;
  return value;
}

static void report(const char *name, long own) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++)
      own = (own * 31 + a[i][j] + 7 * b[i][j]) % 1000003;
  long weighed = own * (rank + 1), total = 0;
  MPI_Reduce(&weighed, &total, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%s %ld\\n", name, total);
}
"""
WORLD = "MPI_COMM_WORLD"


class Region:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.pick = chance.choice
        self.mode = self.pick(["serial", "parallel loop", "parallel loop", "parallel"])
        self.counters: list[str] = []
        self.loop_count = 0

    def shared(self) -> str:
        """The same on every rank, and under M."""
        first = self.pick(["i", "s", "2", *self.counters])
        return f"(({first} + {self.pick(['s', 'i', '1'])}) % M)"

    def value(self) -> str:
        parts = [self.pick(["x", "(long)y", "c", "*p", "own[s % 3]", "me", f"a[i][{self.shared()}]",
                            self.shared()]) for _ in range(2)]
        return f"(({parts[0]} * 5 + {parts[1]}) % 1009)"

    def buffer(self) -> str:
        return self.pick(["&x, 1", "own, 3", "p, 1", "&a[i][1], 4", "b[i], M"])

    def call(self) -> str:
        buffer, count = self.buffer().split(", ")
        forms = [
            f"x = pass({self.value()}, i, right, left);",
            f"{{ long t = {self.value()}; y = (t + relay(t, s % 3, i, left, right)) % 1009; }}",
            f"sum = sum + pass({self.value()}, i, right, left);",
            # Plain MPI need not buffer a message to the sender itself.
            f"if (ranks > 1) {{ MPI_Send({buffer}, {count}, MPI_LONG, right, i, {WORLD}); c++; "
            f"MPI_Recv({buffer}, {count}, MPI_LONG, left, i, {WORLD}, MPI_STATUS_IGNORE); }}",
            f"{{ MPI_Status status; MPI_Sendrecv(a[i], 2, MPI_LONG, left, i, &b[i][3], 5, "
            f"MPI_LONG, right, i, {WORLD}, &status); "
            f"c += status.MPI_SOURCE + status.MPI_TAG; }}"]
        if self.mode != "parallel loop":
            forms += [f"MPI_Barrier({WORLD});",
                      f"MPI_Bcast({buffer}, {count}, MPI_LONG, s % ranks, {WORLD});",
                      f"MPI_Allreduce(MPI_IN_PLACE, {buffer}, {count}, MPI_LONG, MPI_MAX, "
                      f"{WORLD});",
                      f"MPI_Allreduce(&a[i][2], &x, 1, MPI_LONG, MPI_MIN, {WORLD});"]
        return self.pick(forms)

    def loop(self, depth: int) -> str:
        self.loop_count += 1
        k, end = f"k{self.loop_count}", f"{self.shared()} % 4"
        self.counters.append(k)
        body = self.block(depth - 1)
        self.counters.pop()
        return self.pick([f"for (int {k} = 0; {k} < {end}; {k}++) {body}",
                          f"for (int {k} = 2; {k} > 0; {k}--) {body}",
                          f"{{ int {k} = 0; do {body} while (++{k} < {end}); }}"])

    def statement(self, depth: int) -> str:
        kind = self.pick(["call", "call", "work", "work",
                          *["if", "loop", "loop", "switch"] * (depth > 0),
                          *["leave"] * bool(self.counters),
                          *["launch"] * (self.mode == "parallel")])
        if kind == "if":
            return f"if ({self.shared()} % 2) {self.block(depth - 1)} else {self.block(0)}"
        if kind == "switch":
            return (f"switch ({self.shared()}) {{ case 1: {self.block(depth - 1)} case 2: "
                    f"{self.block(0)} break; default: {self.block(0)} }}")
        if kind == "leave":
            return f"if ({self.shared()} % 3 == 0) {self.pick(['break', 'continue'])};"
        if kind == "launch":
            return "\n#pragma acc loop\nfor (int j = 0; j < M; j++) b[i][j] = (a[i][j] + x) % 1009;"
        if kind != "work":
            return self.loop(depth) if kind == "loop" else self.call()
        # The host declares what a region's launches share, and a pointer cannot be one of those.
        moves = [] if self.mode == "parallel" else [
            f"p = {self.value()} % 2 ? &a[i][{self.shared()}] : {self.pick(['b[i]', 'own + 1'])};"]
        return self.pick([f"x = {self.value()};", f"y = {self.value()};", f"c += {self.value()};",
                          f"s = (s * 3 + {self.shared()}) % 7;", f"*p = {self.value()};",
                          f"own[{self.shared()} % 3] = {self.value()};", f"sum += {self.value()};",
                          *moves])

    def block(self, depth: int) -> str:
        return "{\n" + "\n".join(self.statement(depth)
                                 for _ in range(self.chance.randint(2, 3))) + "\n}"

    def text(self, name: str) -> str:
        rows = self.pick(["int i = 0; i < N; i++", "int i = N - 1; i >= 0; i -= 2"])
        clause = "reduction(+:sum)" if self.mode == "parallel loop" else "copy(sum)"
        return f"""
static void {name}(int me, int ranks) {{
  int left = (me + ranks - 1) % ranks, right = (me + 1) % ranks;
  long sum = 0;
#pragma acc {self.mode} copy(a, b) {clause}
  for ({rows}) {{
    int s = i;
    long x = me + i, own[3], *p = b[i];
    float y = 2;
    unsigned char c = me;
    own[0] = own[1] = own[2] = x;
    {self.block(2)}
    {self.call()}
    b[i][0] = (x + 3 * (long)y + 5 * c + *p + own[0] + own[1] + own[2] + s) % 1009;
  }}
  report("{name}", sum);
}}"""


def main() -> None:
    seed, count = map(int, sys.argv[1:])
    names = [f"region{n}" for n in range(seed, seed + count)]
    print(START, *(Region(random.Random(name)).text(name) for name in names), sep="\n")
    print(f"""
int main(int argc, char **argv) {{
  MPI_Init(&argc, &argv);
  MPI_Comm_rank({WORLD}, &rank);
  MPI_Comm_size({WORLD}, &size);
  for (int k = 0; k < N * M; k++)
    a[k / M][k % M] = (k * k + 17 * rank) % 1009;""")
    print(*(f"  {name}(rank, size);" for name in names), "  MPI_Finalize();\n}", sep="\n")


if __name__ == "__main__":
    main()
