/* Drops or narrows a transfer where the source shows that less will do. */
#include "base/text.h"
#include "transfers/steps.h"
#include "transfers/validate.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
  MAX_PARTS = 12,
  TRIFLE = 50,
  NEAR = 4, /* an end this near the clause's own is not worth a longer expression */
};

typedef LIST(struct section) sections;

static bool is_near(const struct formula *a, const struct formula *b) {
  int64_t offset;
  return formula_offset(a, b, &offset) && llabs(offset) <= NEAR;
}

/* As the interior of a flat grid does: the larger the grid, the less is saved. */
static bool grows_alike(struct extent own, struct extent all) {
  const struct formula *length = formula_subtract(all.end, all.first);
  const struct formula *rest = formula_subtract(length, formula_subtract(own.end, own.first));
  return rest && rest->count && length->count && rest->terms[0].degree < length->terms[0].degree;
}

static void round_off(struct section *section, const struct section *whole, bool is_contiguous) {
  for (int i = 0; i < section->rank; i++) {
    struct extent *own = &section->extents[i], all = whole->extents[i];
    int64_t length;
    if ((i && is_contiguous) || grows_alike(*own, all))
      *own = all;
    if (formula_offset(own->end, own->first, &length) && length <= 2 * (int64_t)NEAR)
      continue;
    own->first = is_near(own->first, all.first) ? all.first : own->first;
    own->end = is_near(own->end, all.end) ? all.end : own->end;
  }
}

/* The clause moved nothing outside `whole`, so that need not be held. */
static bool holds_part(struct section outer, struct section inner, const struct section *whole) {
  struct sweep limit = {.section = *whole}, cover = {.section = outer};
  return sweep_is_covered((struct sweep){.section = inner}, (sweeps){&limit, 1, 1},
                          (sweeps){&cover, 1, 1});
}

static void add_section(sections *list, struct section section, const struct section *whole,
                        int64_t gap) {
  for (size_t i = 0; i < list->count; i++) {
    struct section known = list->items[i];
    if (holds_part(known, section, whole))
      return;
    if (holds_part(section, known, whole) || section_merge(&section, &known, gap)) {
      list->items[i] = LAST(*list);
      list->count--;
      add_section(list, section, whole, gap);
      return;
    }
  }
  PUSH(*list, section);
}

/* An access stays within its allocation, and a kernel's within the mapping, unless a condition
 * keeps it from running. */
static bool stays_within(struct transfer transfer, const struct event *event, struct section share,
                         const struct section *whole) {
  if (section_holds(*whole, share))
    return true;
  if (event_is_guarded(event, transfer.instance->moment->before.frame, whole))
    return false;
  return (transfer.entry->form == FORM_REGION && event->side == DEVICE) ||
         entry_names_all(transfer.family, transfer.entry);
}

static bool has_subarray(subarrays list, const struct subarray *subarray) {
  EACH (known, list)
    if (subarray_equal(known, subarray))
      return true;
  return false;
}

/* A grid's sides may all be equal, but an index near the end of one should be in that one's name.
 */
static const char *lower_in_own_words(struct transfer transfer, struct section section,
                                      const struct section *whole, int dimension) {
  const struct subarray *given = &transfer.entry->whole;
  const struct formula *first = section.extents[dimension].first;
  int64_t rest;
  if (given->rank < 2 || !text_is(given->lower[dimension], "0") ||
      !statement_variable(transfer.entry->statement, given->length[dimension]) ||
      formula_is_constant(first, &rest) ||
      !formula_offset(whole->extents[dimension].end, first, &rest) || rest <= 0)
    return NULL;
  return text_format("%s - %" PRId64, given->length[dimension], rest);
}

/* Keeps the clause's own words for each dimension that is not narrowed. */
static bool add_part(subarrays *parts, struct transfer transfer, struct section section,
                     const struct section *whole) {
  struct subarray part = section_subarray(section, transfer.instance);
  for (int i = 0; i < part.rank; i++) {
    const char *lower = lower_in_own_words(transfer, section, whole, i);
    part.lower[i] = lower ? lower : part.lower[i];
    if (formula_equal(section.extents[i].first, whole->extents[i].first) &&
        formula_equal(section.extents[i].end, whole->extents[i].end))
      part.lower[i] = transfer.entry->whole.lower[i],
      part.length[i] = transfer.entry->whole.length[i];
  }
  if (!has_subarray(*parts, &part))
    PUSH(*parts, part);
  return part.rank;
}

struct proposal {
  enum side to;
  enum reason reason;
  bool is_exact;   /* its ends are not rounded off */
  bool is_trimmed; /* of faces that are read, it keeps the layers that are written */
};

/* What was not written needs no transfer, even if it is read. Of a face and the ghost layer beside
 * it, that leaves the face. Long sides are left whole, which keeps the pieces few. */
static bool trim(struct section *section, const struct section *written) {
  for (int i = 0; i < section->rank; i++) {
    struct extent *own = &section->extents[i], limit = written->extents[i];
    int64_t length, excess;
    if (!formula_offset(own->end, own->first, &length) || length > 2 * (int64_t)NEAR)
      continue;
    if (formula_offset(limit.first, own->first, &excess) && excess > 0)
      own->first = limit.first;
    if (formula_offset(own->end, limit.end, &excess) && excess > 0)
      own->end = limit.end;
    if (formula_offset(own->end, own->first, &length) && length <= 0)
      return false;
  }
  return true;
}

/* Its rank is 0 unless one section holds all that the transfer may have to carry. */
static struct section all_written(struct transfer transfer, events all) {
  events writes = transfer_dependents(transfer, all, FOR_WRITES);
  struct section hull = {0};
  EACH (write, writes) {
    struct section share = transfer_share(transfer, write, FOR_WRITES);
    if (write == writes.items)
      hull = share;
    else if (!share.rank || !section_merge(&hull, &share, INT64_MAX))
      hull.rank = 0;
  }
  pool_free(writes.items);
  return hull;
}

static bool propose_for(struct transfer transfer, events all, struct proposal proposal,
                        subarrays *parts) {
  events dependents = transfer_dependents(transfer, all, proposal.reason);
  struct section whole = subarray_section(&transfer.entry->whole, transfer.instance);
  struct sweep over_loops = {whole, transfer.instance->moment->before.frame, NULL};
  struct section hull = sweep_hull(over_loops);
  bool is_region = transfer.entry->form == FORM_REGION, is_possible = true;
  struct section written = proposal.is_trimmed ? all_written(transfer, all) : (struct section){0};
  sections list = {0};
  EACH (event, dependents) {
    struct section share = transfer_share(transfer, event, proposal.reason);
    if (!proposal.is_exact && whole.rank)
      round_off(&share, &whole, is_region);
    is_possible = is_possible && share.rank && section_equal(&whole, &hull) &&
                  stays_within(transfer, event, share, &whole);
    if (is_possible && (!written.rank || trim(&share, &written)))
      add_section(&list, share, &whole, is_region ? INT64_MAX : 0);
  }
  EACH (section, list)
    is_possible = is_possible && add_part(parts, transfer, *section, &whole);
  pool_free(dependents.items);
  return is_possible;
}

/* Other calls of the function may have smaller arrays, so each must need the same parts. */
static bool propose(const struct family *family, const struct entry *entry, events all,
                    struct proposal proposal, subarrays *parts) {
  *parts = (subarrays){0};
  bool is_first = true;
  EACH (instance, entry->instances) {
    subarrays own = {0};
    if (entry->form != FORM_UPDATE && enclosing_region(family, entry, instance, true))
      continue;
    if (!propose_for((struct transfer){family, entry, instance, proposal.to}, all, proposal,
                     &own) ||
        (!is_first && own.count != parts->count))
      return false;
    EACH (part, own)
      if (!is_first && !has_subarray(*parts, part))
        return false;
    *parts = own;
    is_first = false;
  }
  return !is_first && (!parts->count || entry_may_be_partial(family, entry)) &&
         parts->count <= (entry->form == FORM_REGION ? 1 : MAX_PARTS);
}

static bool try_parts(struct family *family, size_t index, enum side to, subarrays parts) {
  plan before = plan_copy(family);
  struct entry *entry = &family->entries.items[index];
  entry->parts[to] = parts;
  entry->is_changed[to] = true;
  if (!family_accept(family, before, index, parts.count))
    return false;
  struct advice *advice = &family->entries.items[entry->owner].advice;
  advice->rule = advice->rule ? advice->rule : "";
  advice->withheld = advice->withheld ? advice->withheld : entry->obstacle;
  return true;
}

/* A variable's size is fixed, so a saving that is small in the recordings is small in any run. */
static bool is_trifling(const struct family *family, size_t index, enum side to, subarrays parts) {
  struct entry entry = family->entries.items[index];
  const struct variable *variable = statement_variable(entry.statement, entry.name);
  struct cost old = {0}, new = {0};
  if (!variable || !variable->is_array || !entry_cost(family, &entry, to, &old))
    return false;
  entry.parts[to] = parts;
  entry.is_changed[to] = true;
  return entry_cost(family, &entry, to, &new) && (old.bytes - new.bytes) * TRIFLE < old.bytes;
}

static bool narrow(struct family *family, size_t index, struct proposal proposal) {
  events all = family_events(family);
  subarrays parts;
  bool is_proposed = propose(family, &family->entries.items[index], all, proposal, &parts);
  pool_free(all.items);
  if (is_proposed && parts.count && !proposal.is_exact &&
      is_trifling(family, index, proposal.to, parts))
    return false;
  return is_proposed && try_parts(family, index, proposal.to, parts);
}

bool narrow_transfer(struct family *family, size_t index, enum side to) {
  bool is_narrowed = narrow(family, index, (struct proposal){to, FOR_READS, false, false});
  if (family->entries.items[index].parts[to].count)
    is_narrowed |= narrow(family, index, (struct proposal){to, FOR_WRITES, false, false});
  if (family->entries.items[index].parts[to].count &&
      family->entries.items[index].form == FORM_UPDATE)
    is_narrowed |= narrow(family, index, (struct proposal){to, FOR_READS, false, true});
  return is_narrowed;
}

/* Copying back exactly what was written saves little itself, but the upload may then go. */
static bool narrow_both(struct family *family, size_t index) {
  const struct entry *entry = &family->entries.items[index];
  if (entry->form != FORM_REGION || entry->whole.rank != 1 || !entry->parts[HOST].count ||
      !entry->parts[DEVICE].count)
    return false;
  plan before = plan_copy(family);
  if (narrow(family, index, (struct proposal){HOST, FOR_WRITES, true, false}) &&
      narrow(family, index, (struct proposal){DEVICE, FOR_READS, false, false}) &&
      !family->entries.items[index].parts[DEVICE].count)
    return true;
  pool_free(family->entries.items);
  family->entries = before;
  return false;
}

struct candidate {
  size_t index;
  enum side to;
  int64_t bytes;
};

static int compare_candidates(const void *left, const void *right) {
  const struct candidate *a = left, *b = right;
  if (a->bytes != b->bytes)
    return a->bytes > b->bytes ? -1 : 1;
  return a->index != b->index ? (a->index < b->index ? 1 : -1) : (int)a->to - (int)b->to;
}

/* Two transfers may each make the other needless, so the dearer one is tried first. */
bool narrow_proved(struct family *family, bool careful) {
  LIST(struct candidate) candidates = {0};
  for (size_t i = 0; i < family->entries.count; i++)
    for (enum side to = HOST; to < SIDES; to++) {
      const struct entry *entry = &family->entries.items[i];
      struct cost cost = {0}, other = {0};
      if (entry->parts[to].count && entry->form <= FORM_UPDATE && !(careful && entry->obstacle) &&
          entry_cost(family, entry, to, &cost) &&
          entry_cost(family, entry, other_side(to), &other) && cost.bytes + other.bytes)
        PUSH(candidates, (struct candidate){i, to, cost.bytes});
    }
  if (candidates.count)
    qsort(candidates.items, candidates.count, sizeof *candidates.items, compare_candidates);
  EACH (candidate, candidates)
    if (narrow_transfer(family, candidate->index, candidate->to))
      return true;
  EACH (candidate, candidates)
    if (candidate->to == HOST && narrow_both(family, candidate->index))
      return true;
  return false;
}
