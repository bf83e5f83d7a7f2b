/* Narrows the updates of a flat array to faces and columns, through a pointer to its rows. */
#include "base/text.h"
#include "transfers/grid.h"
#include "transfers/steps.h"
#include "transfers/validate.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_candidate(const struct family *family, const struct entry *entry) {
  EACH (other, family->entries)
    if (other != entry && &family->entries.items[other->pattern] == entry)
      return false;
  return entry->form == FORM_UPDATE && entry->item && !entry->obstacle && entry->whole.rank == 1 &&
         entry->owner == entry->pattern && entry->parts[HOST].count + entry->parts[DEVICE].count;
}

/* Returns false unless it is whole rows or planes, and has the same words at each call of its
 * function. */
static bool restate(const struct grid *grid, const struct entry *entry, struct subarray *subarray) {
  struct subarray seen = {0};
  EACH (instance, entry->instances) {
    struct section section =
        grid_section(grid, subarray_section(subarray, instance), instance->moment->before.frame);
    struct subarray own = section_subarray(section, instance);
    if (!own.rank || !formula_equal(instance->offset, formula_constant(0)) ||
        (seen.rank && !subarray_equal(&seen, &own)) || !grid_has_rows(grid, section))
      return false;
    seen = own;
  }
  *subarray = seen;
  return seen.rank;
}

static bool is_taken(const struct family *family, const char *name) {
  EACH (source, family->model->program->sources)
    if (strstr((*source)->text, name))
      return true;
  return false;
}

static const char *view_name(const struct family *family, const char *array) {
  const char *name = "";
  for (const char *at = array; *at; at++)
    if (*at != '-')
      name = text_format("%s%c", name, isalnum((unsigned char)*at) || *at & 0x80 ? *at : '_');
  name = text_format("%s_grid", name);
  while (is_taken(family, name))
    name = text_format("%s_", name);
  return name;
}

static void give_view(const struct family *family, struct entry *entry) {
  struct entry seen = *entry;
  if (!is_candidate(family, entry) || !restate(family->grid, entry, &seen.whole))
    return;
  for (enum side to = HOST; to < SIDES; to++) {
    seen.parts[to] = (subarrays){0};
    EACH (part, entry->parts[to]) {
      PUSH(seen.parts[to], *part);
      if (!restate(family->grid, entry, &LAST(seen.parts[to])))
        return;
    }
  }
  seen.view = view_name(family, entry->name);
  *entry = seen;
}

static bool narrow_one(struct family *family) {
  for (size_t i = 0; i < family->entries.count; i++)
    for (enum side to = HOST; to < SIDES; to++)
      if (family->entries.items[i].view && family->entries.items[i].parts[to].count &&
          narrow_transfer(family, i, to))
        return true;
  return false;
}

static int64_t bytes_of(const struct family *family, const struct entry *entry) {
  struct cost cost = {0};
  return entry_cost(family, entry, HOST, &cost) && entry_cost(family, entry, DEVICE, &cost)
             ? cost.bytes
             : 0;
}

static size_t text_length(const struct entry *entry) {
  size_t length = entry->view ? strlen(view_declaration(entry)) : 0;
  for (enum side to = HOST; to < SIDES; to++)
    EACH (part, entry->parts[to])
      length += strlen(subarray_text(entry, part));
  return length;
}

/* A view must save a tenth of the bytes, or be shorter to write than a flat range. */
static bool keep_gains(struct family *family, plan flat) {
  int64_t before = 0, saved = 0;
  bool is_shorter = false;
  for (size_t i = 0; i < flat.count; i++) {
    struct entry *entry = &family->entries.items[i];
    if (!entry->view)
      continue;
    int64_t gain = entry->advice.saving.bytes - flat.items[i].advice.saving.bytes;
    if (gain > 0) {
      before += bytes_of(family, entry) + gain;
      saved += gain;
    } else if (entry->advice.rule && text_length(entry) < text_length(&flat.items[i])) {
      is_shorter = true;
    } else {
      *entry = flat.items[i];
    }
  }
  return is_shorter || (saved && saved * 10 >= before);
}

bool narrow_through_views(struct family *family) {
  bool has_candidate = false;
  EACH (entry, family->entries)
    has_candidate |= is_candidate(family, entry);
  family->grid = has_candidate && !family->has_rows ? grid_find(family) : NULL;
  if (!family->grid)
    return false;
  plan flat = plan_copy(family);
  EACH (entry, family->entries)
    give_view(family, entry);
  while (narrow_one(family))
    continue;
  bool is_kept = keep_gains(family, flat);
  pool_free(is_kept ? flat.items : family->entries.items);
  if (!is_kept)
    family->entries = flat, family->grid = NULL;
  return is_kept;
}

const char *view_declaration(const struct entry *entry) {
  const char *sides = "";
  for (int d = 1; d < entry->whole.rank; d++)
    sides = text_format("%s[%s]", sides, entry->whole.length[d]);
  return text_format("__typeof__(*%s) (*%s)%s = (void *)%s;", entry->name, entry->view, sides,
                     entry->name);
}
