/* Stands in for the recorder, and prints each hook that touches an allocation. An allocation goes
 * by its size: "read 64[3:5]" is 5 bytes, from the fourth, of the one that has 64. */
#include "acccluster/abi_check.h"
#include "acccluster/instrument.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char abi_check __asm__(ACC_ABI_CHECK) = 0;

enum { MOST = 64 };

static struct allocation {
  const char *start;
  uint64_t bytes;
} allocations[MOST];
static struct acc_unit *units[MOST];
static int unit_count;
static bool has_started;

void step(const char *name) {
  has_started = true;
  printf("%s:\n", name);
}

static struct allocation *find(const char *address) {
  for (struct allocation *at = allocations; at < allocations + MOST; at++)
    if ((uintptr_t)address - (uintptr_t)at->start < at->bytes)
      return at;
  return NULL;
}

void acccluster_v1_unit(struct acc_unit *unit) { units[unit_count++] = unit; }

void acccluster_v1_point(struct acc_unit *unit, int64_t statement, int64_t is_after,
                         const int64_t *values) {
  if (getenv("SHOW_POINTS"))
    printf("%s %ld: %ld %ld\n", is_after ? "after" : "before", statement, values[0], values[1]);
}

void acccluster_v1_allocated(struct acc_probe *probe, const void *address, uint64_t bytes) {
  struct allocation *unused = allocations;
  while (unused->bytes)
    unused++;
  *unused = (struct allocation){address, address ? bytes : 0};
  if (has_started && address)
    printf("new %lu%s\n", bytes, probe->flags & ACC_WRITES ? " written" : "");
}

void acccluster_v1_released(struct acc_probe *probe, const void *address) {
  struct allocation *found = find(address);
  if (found) {
    printf("end %lu\n", found->bytes);
    found->bytes = 0;
  }
}

void acccluster_v1_reallocated(struct acc_probe *probe, const void *old, const void *address,
                               uint64_t bytes) {
  acccluster_v1_released(probe, old);
  acccluster_v1_allocated(probe, address, bytes);
}

void acccluster_v1_host_access(struct acc_probe *probe, const void *address, uint64_t bytes) {
  static const char *const verbs[] = {"", "read", "write", "update"};
  struct allocation *found = find(address);
  if (found && bytes && has_started)
    printf("%s%s %lu[%ld:%lu]\n", probe->witness->ran ? "" : "unnoted ",
           verbs[probe->flags & (ACC_READS | ACC_WRITES)], found->bytes,
           (const char *)address - found->start, bytes);
}

void acccluster_v1_host_string(struct acc_probe *probe, const char *string, uint64_t most) {
  uint64_t length = string ? strnlen(string, most) : 0;
  acccluster_v1_host_access(probe, string, length < most ? length + 1 : most);
}

void acccluster_v1_host_escape(struct acc_probe *probe, const void *pointer, const void *callee) {
  for (int u = 0; u < unit_count; u++)
    for (int64_t f = 0; f < units[u]->function_count; f++)
      if (units[u]->functions[f] == callee)
        return;
  struct allocation *found = find(pointer);
  if (found)
    acccluster_v1_host_access(probe, found->start, found->bytes);
}
