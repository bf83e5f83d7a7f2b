// Does what each line of its input says, and answers with a line. Its arrays are a to d.
//   enter a KIB | create a KIB | exit a | launch a [b] | loop a COUNT | check a | zeros a | stray
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static long obey(const char *verb, struct array *array, const char *operand) {
  long number = strtol(operand, NULL, 10), *values = array->values;
  if (!strcmp(verb, "enter") || !strcmp(verb, "create"))
    enter(array, number, !strcmp(verb, "enter"));
  if (!strcmp(verb, "launch"))
    add_one(array, *operand ? &arrays[(*operand - 'a') & 3] : array);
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
