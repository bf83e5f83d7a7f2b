#include "data/allocate.h"

#include "data/mapping.h"
#include "data/subarray.h"
#include "support/integers.h"

bool clause_allocates(const struct acc_clause *clause) {
  return clause->kind <= ACC_CREATE && !(clause->flags & ACC_IMPLICIT);
}

/* Whether a section must be in the same mapping as `host`, which `first` began. */
static bool joins(const struct table *table, const struct section *first, struct range host,
                  const struct section *section) {
  struct range own = section->host;
  bool adjoins = section->base == first->base && (own.start == host.end || own.end == host.start);
  return !section->level && clause_allocates(section->clause) && !range_is_empty(own) &&
         (adjoins || range_overlaps(own, host)) && !table_find(table, own);
}

/* One mapping serves all of a directive's clauses that overlap, as copyin(a[0:n]) and
 * copyout(a[1:n]) do, whatever their order. */
static void allocate_joined(struct runtime *runtime, const struct acc_site *site,
                            const struct sections *sections, const struct section *first) {
  struct range host = first->host;
  struct acc_clause model = clause_level(first->clause, 0, first->base);
  for (bool grew = true; grew;) {
    grew = false;
    FOR_EACH_SECTION(section, sections) {
      if (!joins(&runtime->table, first, host, section))
        continue;
      struct acc_clause own = clause_level(section->clause, 0, section->base);
      grew |= !range_covers(host, section->host);
      if (!subarray_hint(&model) && (subarray_hint(&own) || range_covers(section->host, host)))
        model = own;
      host = range_hull(host, section->host);
    }
  }
  mapping_create(runtime, site, &model, host);
}

/* The rows of one level of a clause, from the first that is absent to the last. */
struct rows {
  const struct section *first, *last;
  int64_t absent, alignment;
  /* Each row lies as far into the block as its pointer does into its own, times a scale. */
  bool follow_pointers;
  int64_t pitch;
};

static bool is_absent(const struct table *table, const struct section *row) {
  return !range_is_empty(row->host) && !table_find(table, row->host);
}

static const struct mapping *holder_of(const struct table *table, const struct section *row) {
  return table_find(table, bytes_at(row->pointer, 1));
}

/* How many pointers' room lies between the first row's pointer and this one's, on the device. */
static int64_t pointers_before(const struct table *table, const struct rows *rows,
                               const struct section *row) {
  return (mapping_offset(holder_of(table, row), row->pointer) -
          mapping_offset(holder_of(table, rows->first), rows->first->pointer)) /
         (int64_t)sizeof(void *);
}

static struct rows survey_rows(const struct table *table, const struct sections *sections,
                               const struct section *first) {
  struct rows rows = {first, first, 0, WINDOW_ALIGNMENT, true, 0};
  int64_t previous = -1;
  for (const struct section *row = first;
       row < sections->items + sections->count && row->clause == first->clause &&
       row->level == first->level;
       row++) {
    if (!is_absent(table, row))
      continue;
    rows.last = row;
    rows.absent++;
    if ((row->host.start - first->host.start) % WINDOW_ALIGNMENT)
      rows.alignment = sizeof(void *);
    rows.follow_pointers &= holder_of(table, row)->block == holder_of(table, first)->block &&
                            pointers_before(table, &rows, row) > previous;
    previous = pointers_before(table, &rows, row);
  }
  rows.follow_pointers &= previous < 2 * rows.absent;
  rows.pitch = round_up(range_bytes(first->host), rows.alignment);
  return rows;
}

static struct deal deal_rows(const struct rows *rows, int64_t count) {
  const struct section *first = rows->first;
  struct acc_clause own = clause_level(first->clause, first->level, first->base);
  int64_t size = (count - 1) * rows->pitch + range_bytes(first->host);
  struct deal deal = {size, modulo(first->host.start, WINDOW_ALIGNMENT),
                      subarray_hint(first->clause), rows->pitch, size};
  if (subarray_hint(&own) == ACC_PARTITION) {
    deal.unit = own.dimensions[0].stride;
    deal.period = smaller(rows->pitch, size);
  }
  return deal;
}

/* Evenly spaced, the rows are a two-dimensional array to the planner. */
static void allocate_rows(struct runtime *runtime, const struct acc_site *site,
                          const struct sections *sections, const struct section *first) {
  const struct table *table = &runtime->table;
  struct rows rows = survey_rows(table, sections, first);
  char description[DESCRIPTION_BYTES];
  subarray_describe(first->clause, description);
  int64_t count = rows.follow_pointers ? pointers_before(table, &rows, rows.last) + 1 : rows.absent;
  struct block *block = block_create(runtime, site, description, deal_rows(&rows, count));
  int64_t placed = 0;
  for (const struct section *row = first; row <= rows.last; row++) {
    if (!is_absent(table, row))
      continue;
    int64_t place = rows.follow_pointers ? pointers_before(table, &rows, row) : placed++;
    mapping_create_in(runtime, site, description, row->host, block, place * rows.pitch)->base =
        row->base;
  }
  block_release(runtime, block);
}

void allocate_section(struct runtime *runtime, const struct acc_site *site,
                      const struct sections *sections, const struct section *absent) {
  (absent->level ? allocate_rows : allocate_joined)(runtime, site, sections, absent);
}
