#include "data/table.h"

#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

size_t table_seek(const struct table *table, int64_t address) {
  size_t low = 0, high = table->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (table_at(table, middle)->host.end <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

struct mapping *table_find(const struct table *table, struct range host) {
  if (range_is_empty(host))
    return NULL;
  size_t i = table_seek(table, host.start);
  return i < table->count && table_at(table, i)->host.start < host.end ? table_at(table, i) : NULL;
}

struct mapping *table_next(const struct table *table, const struct mapping *mapping,
                           struct range host) {
  return table_find(table, (struct range){mapping->host.end, host.end});
}

bool table_covers(const struct table *table, struct range host) {
  const struct block *block = NULL;
  int64_t reached = host.start;
  FOR_EACH_MAPPING(mapping, table, host) {
    if (mapping->host.start > reached || (block && mapping->block != block))
      return false;
    block = mapping->block;
    reached = mapping->host.end;
  }
  return reached >= host.end;
}

static void move_gap(struct table *table, size_t to) {
  struct mapping **all = table->mappings;
  size_t spare = table->capacity - table->count;
  if (to < table->gap)
    memmove(all + to + spare, all + to, (table->gap - to) * sizeof *all);
  else if (to > table->gap)
    memmove(all + table->gap, all + table->gap + spare, (to - table->gap) * sizeof *all);
  table->gap = to;
}

struct mapping *table_insert(struct table *table, struct range host) {
  assert(!range_is_empty(host) && !table_find(table, host));
  struct mapping *mapping = allocate(1, sizeof *mapping);
  mapping->host = host;
  if (table->count == table->capacity) {
    table->gap = table->count;
    table->mappings =
        reserve(table->mappings, &table->capacity, table->count + 1, sizeof *table->mappings);
  }
  move_gap(table, table_seek(table, host.start));
  table->count++;
  table->insertions++;
  return table->mappings[table->gap++] = mapping;
}

void table_remove(struct table *table, struct mapping *mapping) {
  size_t i = table_seek(table, mapping->host.start);
  assert(i < table->count && table_at(table, i) == mapping);
  move_gap(table, i);
  table->count--;
  table->row_changes += mapping->in_rows;
  free(mapping->description);
  free(mapping);
}

void table_add_vacancy(struct table *table, struct vacancy vacancy) {
  table->vacancies = reserve(table->vacancies, &table->vacancy_capacity, table->vacancy_count + 1,
                             sizeof *table->vacancies);
  table->vacancies[table->vacancy_count++] = vacancy;
}

const struct vacancy *table_find_vacancy(const struct table *table, int64_t base) {
  for (size_t i = table->vacancy_count; i-- > 0;)
    if (table->vacancies[i].base == base)
      return &table->vacancies[i];
  return NULL;
}

void table_remove_vacancy(struct table *table, int64_t base) {
  const struct vacancy *vacancy = table_find_vacancy(table, base);
  assert(vacancy);
  size_t i = vacancy - table->vacancies;
  memmove(table->vacancies + i, vacancy + 1, (--table->vacancy_count - i) * sizeof *vacancy);
}
