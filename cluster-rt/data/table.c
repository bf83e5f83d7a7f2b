#include "data/table.h"

#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

size_t table_seek(const struct table *table, int64_t address) {
  size_t low = 0, high = table->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (table->mappings[middle]->host.end <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

struct mapping *table_find(const struct table *table, struct range host) {
  size_t i = table_seek(table, host.start);
  return i < table->count && range_overlaps(table->mappings[i]->host, host) ? table->mappings[i]
                                                                            : NULL;
}

struct mapping *table_insert(struct table *table, struct range host) {
  assert(!range_is_empty(host) && !table_find(table, host));
  struct mapping *mapping = allocate(1, sizeof *mapping);
  mapping->host = host;
  /* With none to spare, the numbers in use are exactly those below the count. */
  mapping->number =
      table->spare_count ? table->spare_numbers[--table->spare_count] : (int64_t)table->count;
  size_t i = table_seek(table, host.start);
  table->mappings =
      reserve(table->mappings, &table->capacity, table->count + 1, sizeof *table->mappings);
  memmove(table->mappings + i + 1, table->mappings + i,
          (table->count++ - i) * sizeof *table->mappings);
  return table->mappings[i] = mapping;
}

void table_remove(struct table *table, struct mapping *mapping) {
  size_t i = table_seek(table, mapping->host.start);
  assert(i < table->count && table->mappings[i] == mapping);
  memmove(table->mappings + i, table->mappings + i + 1,
          (--table->count - i) * sizeof *table->mappings);
  table->spare_numbers = reserve(table->spare_numbers, &table->spare_capacity,
                                 table->spare_count + 1, sizeof *table->spare_numbers);
  table->spare_numbers[table->spare_count++] = mapping->number;
  free(mapping->description);
  free(mapping);
}

void table_add_empty(struct table *table, int64_t base) {
  table->empty_bases = reserve(table->empty_bases, &table->empty_capacity, table->empty_count + 1,
                               sizeof *table->empty_bases);
  table->empty_bases[table->empty_count++] = base;
}

static size_t find_empty(const struct table *table, int64_t base) {
  size_t i = 0;
  while (i < table->empty_count && table->empty_bases[i] != base)
    i++;
  return i;
}

void table_remove_empty(struct table *table, int64_t base) {
  size_t i = find_empty(table, base);
  assert(i < table->empty_count);
  table->empty_bases[i] = table->empty_bases[--table->empty_count];
}

bool table_has_empty(const struct table *table, int64_t base) {
  return find_empty(table, base) < table->empty_count;
}
