// Does what each line of its input says, and answers with a line. Its arrays are a to d.
//   enter a KIB | create a KIB | exit a | launch a [b] | loop a COUNT | check a | zeros a | stray
//   post a, a launch that nothing waits for | smooth a, which has halos | count a | print a | fork
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct array {
  long *values;
  long count, added;
};

static struct array arrays[4];

static void add_one(struct array *first, struct array *second) {
  long *a = first->values, *b = second->values, n = first->count, m = second->count;
  int is_pair = a != b;
#pragma acc parallel loop present(a[0 : n], b[0 : m])
  for (long i = 0; i < n; i++) {
    a[i]++;
    if (is_pair && i < m)
      b[i]++;
  }
  first->added++;
  second->added += is_pair;
}

static void enter(struct array *array, long kibibytes, int copies) {
  long n = kibibytes * 1024 / (long)sizeof(long), *values = malloc(n * sizeof *values);
  for (long i = 0; i < n; i++)
    values[i] = i;
  *array = (struct array){values, n, 0};
#pragma acc enter data copyin(values[0 : n]) if (copies)
#pragma acc enter data create(values[0 : n]) if (!copies)
}

static long count_wrong(const struct array *array, long step) {
  long *values = array->values, n = array->count, wrong = 0;
#pragma acc update self(values[0 : n])
  for (long i = 0; i < n; i++)
    wrong += values[i] != step * i + array->added;
  return wrong;
}

static void stray(const struct array *array) {
  long *a = array->values, n = array->count;
#pragma acc parallel loop present(a[0 : n])
  for (long i = 0; i < n; i++)
    a[(a[i] + 1) << 40] = 1;
}

static long smooth(const struct array *array) {
  long *a = array->values, n = array->count, wrong = 0;
#pragma acc parallel loop present(a[0 : n]) reduction(+ : wrong)
  for (long i = 1; i < n - 1; i++)
    wrong += a[i - 1] + a[i + 1] != 2 * a[i];
  return wrong;
}

static long count(const struct array *array) {
  long *a = array->values, n = array->count, bins[512] = {0};
#pragma acc parallel loop present(a[0 : n]) reduction(+ : bins[0 : 512])
  for (long i = 0; i < n; i++)
    bins[a[i] % 512]++;
  return bins[7] != n / 512;
}

static void print_ok(const struct array *array) {
  long *a = array->values, n = array->count;
#pragma acc parallel loop present(a[0 : n])
  for (long i = 0; i < n; i++)
    if (a[i] == a[0] + 1)
      printf("ok\n");
}

// The child lives until the input ends.
static void fork_child(void) {
  if (fork())
    return;
  while (getchar() != EOF)
    continue;
  _exit(0);
}

static long obey(const char *verb, struct array *array, const char *operand) {
  long number = strtol(operand, NULL, 10), *values = array->values;
  if (!strcmp(verb, "enter") || !strcmp(verb, "create"))
    enter(array, number, !strcmp(verb, "enter"));
  if (!strcmp(verb, "launch") || !strcmp(verb, "post"))
    add_one(array, *operand ? &arrays[(*operand - 'a') & 3] : array);
  if (!strcmp(verb, "post"))
    return 0;
  if (!strcmp(verb, "smooth"))
    return smooth(array);
  if (!strcmp(verb, "count"))
    return count(array);
  if (!strcmp(verb, "print"))
    print_ok(array);
  if (!strcmp(verb, "fork"))
    fork_child();
  for (long i = 0; !strcmp(verb, "loop") && i < number; i++)
    add_one(array, array);
  if (!strcmp(verb, "stray"))
    stray(array);
  if (!strcmp(verb, "exit")) {
#pragma acc exit data delete (values[0 : array->count])
    free(values);
  }
#pragma acc wait
  return !strcmp(verb, "check") || !strcmp(verb, "zeros") ? count_wrong(array, *verb == 'c') : 0;
}

int main(void) {
  for (char line[99]; fgets(line, sizeof line, stdin); fflush(stdout)) {
    char verb[16] = "", name[16] = "a", operand[16] = "";
    sscanf(line, "%15s %15s %15s", verb, name, operand);
    puts(obey(verb, &arrays[(*name - 'a') & 3], operand) ? "wrong" : "ok");
  }
  return 0;
}
