#include "data/directives.h"

#include "data/allocate.h"
#include "data/attach.h"
#include "data/cargo.h"
#include "data/mapping.h"
#include "data/observer.h"

#include <stdlib.h>

static int64_t *count_of(struct mapping *mapping, enum lifetime lifetime) {
  return lifetime == STRUCTURED ? &mapping->structured : &mapping->dynamic;
}

static void hold(struct table *table, struct section *section, enum lifetime lifetime) {
  FOR_EACH_MAPPING(mapping, table, section->host) {
    ++*count_of(mapping, lifetime);
    mapping_add_alias(mapping, mapping_alias(section->base, section->clause->name));
    mapping->named_by = table->directives;
    mapping->in_rows |= section->level || section->has_pointers;
  }
  section->held = true;
}

static void note_vacancy(struct table *table, struct section *section, enum lifetime lifetime) {
  section->vacant =
      lifetime == STRUCTURED && !section->level && section->clause->kind != ACC_ATTACH;
  if (section->vacant)
    table_add_vacancy(table,
                      (struct vacancy){section->base, section->clause->kind == ACC_NO_CREATE});
}

static void map_section(struct runtime *runtime, const struct acc_site *site,
                        const struct sections *sections, struct section *section,
                        enum lifetime lifetime) {
  const struct acc_clause *clause = section->clause;
  observe_section(section);
  if ((clause->flags & ACC_IMPLICIT) && table_find(&runtime->table, section->host))
    return;
  bool is_present = section_is_present(runtime, site, section);
  if (range_is_empty(section->host) || (!is_present && clause->kind == ACC_NO_CREATE)) {
    note_vacancy(&runtime->table, section, lifetime);
    return;
  }
  if (!is_present && clause->kind == ACC_PRESENT)
    clause_fail(
        runtime, site, clause,
        "is not on the device; put it in an enclosing data region, or use 'copy' for 'present'");
  if (!is_present)
    allocate_section(runtime, site, sections, section);
  hold(&runtime->table, section, lifetime);
}

static bool copies_in(const struct acc_clause *clause) {
  return clause->kind == ACC_COPY || clause->kind == ACC_COPYIN;
}

static bool copies_out(const struct acc_clause *clause) {
  return clause->kind == ACC_COPY || clause->kind == ACC_COPYOUT;
}

/* Whether the section alone says what happens to its mapping. */
static bool is_plain(const struct sections *sections, const struct section *section) {
  if (section->level || section->has_pointers || (section->clause->flags & ~ACC_IMPLICIT))
    return false;
  for (const struct section *other = sections->items; other < sections->items + sections->count;
       other++) {
    if (other != section && range_overlaps(other->host, section->host))
      return false;
  }
  return true;
}

/* `flags` are the directive's. */
static void adopt_new_mappings(struct runtime *runtime, const struct sections *sections,
                               int64_t flags) {
  FOR_EACH_SECTION(section, sections) {
    struct mapping *mapping = section->held ? table_find(&runtime->table, section->host) : NULL;
    if (!mapping || mapping->made_by != runtime->table.directives)
      continue;
    const struct acc_clause *clause = section->clause;
    mapping->is_transient = !(flags & ACC_ASYNC);
    if ((flags & ACC_ONE_LAUNCH) && (copies_in(clause) || copies_out(clause)) &&
        is_plain(sections, section) &&
        cargo_take(runtime, mapping, copies_in(clause), copies_out(clause)))
      mapping->copied_in = copies_in(clause);
  }
}

/* Whether a mapping's part of a section travels. */
typedef bool criterion(const struct table *table, const struct acc_clause *clause,
                       const struct mapping *mapping);

static bool needs_zeros(const struct table *table, const struct acc_clause *clause,
                        const struct mapping *mapping) {
  return (clause->flags & ACC_ZERO) && mapping->made_by == table->directives;
}

static bool needs_upload(const struct table *table, const struct acc_clause *clause,
                         const struct mapping *mapping) {
  return copies_in(clause) && !mapping->block->cargo.host &&
         (mapping->made_by == table->directives || (clause->flags & ACC_ALWAYS_IN));
}

static bool is_released(const struct mapping *mapping) {
  return mapping->kind == MAPPING_CLAUSE && !mapping->structured && !mapping->dynamic;
}

static bool needs_download(const struct table *table, const struct acc_clause *clause,
                           const struct mapping *mapping) {
  (void)table;
  bool is_current =
      mapping->block->cargo.is_spent || (mapping->is_transient && !mapping->block->is_written);
  return copies_out(clause) &&
         ((is_released(mapping) && !is_current) || (clause->flags & ACC_ALWAYS_OUT));
}

static void ship_section(struct runtime *runtime, struct shipment *shipment,
                         const struct section *section, criterion *wanted) {
  observe_section(section);
  FOR_EACH_MAPPING(mapping, &runtime->table, section->host) {
    if (!mapping_is_on_host(mapping) ||
        (wanted && !wanted(&runtime->table, section->clause, mapping)))
      continue;
    ship_around_pointers(runtime, shipment, mapping, section->host);
    mapping->copied_in |= wanted == needs_upload;
  }
}

/* One transfer a clause. The pointers to rows are attached, and never copied. */
static void ship(struct runtime *runtime, const struct sections *sections, enum way way,
                 criterion *wanted) {
  struct shipment shipment = {.way = way, .is_data = way != ZERO_FILL};
  FOR_EACH_SECTION(section, sections) {
    if (!section->level)
      shipment_send(runtime, &shipment);
    if (section->held && !section->has_pointers)
      ship_section(runtime, &shipment, section, wanted);
  }
  shipment_send(runtime, &shipment);
}

void sections_enter(struct runtime *runtime, const struct acc_site *site, struct sections *sections,
                    enum lifetime lifetime, int64_t flags) {
  runtime->table.directives++;
  /* The others come last, since another clause may be what makes their data present. */
  for (int allocates = 1; allocates >= 0; allocates--)
    FOR_EACH_SECTION(section, sections) {
      if (clause_allocates(section->clause) == allocates)
        map_section(runtime, site, sections, section, lifetime);
    }
  if (flags & ACC_COMPUTE)
    adopt_new_mappings(runtime, sections, flags);
  ship(runtime, sections, ZERO_FILL, needs_zeros);
  ship(runtime, sections, UPLOAD, needs_upload);
  struct shipment pointers = {.way = UPLOAD};
  FOR_EACH_SECTION(section, sections) {
    section->attached = section->pointer &&
                        attach_pointer(runtime, &pointers, section->pointer, section->host.start);
  }
  shipment_send(runtime, &pointers);
}

static void release(struct table *table, const struct section *section, enum lifetime lifetime,
                    bool finalize) {
  FOR_EACH_MAPPING(mapping, table, section->host) {
    int64_t *count = count_of(mapping, lifetime);
    *count = *count && !finalize ? *count - 1 : 0;
  }
}

static void destroy_released(struct runtime *runtime, struct range host) {
  for (struct mapping *mapping; (mapping = table_find(&runtime->table, host));) {
    host.start = mapping->host.end;
    if (is_released(mapping))
      mapping_destroy(runtime, mapping);
  }
}

/* In passes, so that a copyout is made whichever of a variable's clauses comes last. */
void sections_exit(struct runtime *runtime, const struct sections *sections, enum lifetime lifetime,
                   bool finalize) {
  struct shipment pointers = {.way = UPLOAD};
  FOR_EACH_SECTION(section, sections) {
    if (section->attached)
      detach_pointer(runtime, section->level ? NULL : &pointers, section->pointer, finalize);
    if (section->vacant)
      table_remove_vacancy(&runtime->table, section->base);
    if (section->held)
      release(&runtime->table, section, lifetime, finalize);
  }
  shipment_send(runtime, &pointers);
  ship(runtime, sections, DOWNLOAD, needs_download);
  FOR_EACH_SECTION(section, sections) {
    observe_section(section);
    if (section->held)
      destroy_released(runtime, section->host);
  }
}

static struct sections sections_of(struct runtime *runtime, const struct acc_directive *directive) {
  struct sections sections = {0};
  FOR_EACH_CLAUSE(clause, directive) {
    clause_check(runtime, &directive->site, clause);
    sections_add(&sections, clause, clause_last_level(clause));
  }
  return sections;
}

void directive_enter(struct runtime *runtime, const struct acc_directive *directive,
                     enum lifetime lifetime) {
  struct sections sections = sections_of(runtime, directive);
  sections_enter(runtime, &directive->site, &sections, lifetime, 0);
  free(sections.items);
}

void directive_exit_data(struct runtime *runtime, const struct acc_directive *directive) {
  struct sections sections = sections_of(runtime, directive);
  FOR_EACH_SECTION(section, &sections) {
    section->held = section_is_present(runtime, &directive->site, section);
    section->attached = section->pointer;
  }
  sections_exit(runtime, &sections, DYNAMIC, directive->flags & ACC_FINALIZE);
  free(sections.items);
}

static void check_update(struct runtime *runtime, const struct acc_directive *directive,
                         const struct section *section) {
  if (!section_is_present(runtime, &directive->site, section)) {
    if (!range_is_empty(section->host) && !(directive->flags & ACC_IF_PRESENT))
      clause_fail(
          runtime, &directive->site, section->clause,
          directive->site.line
              ? "is not on the device; put it in an enclosing data region, or add 'if_present'"
              : "is not on the device; call acc_copyin or acc_create first");
  } else if (!mapping_is_on_host(table_find(&runtime->table, section->host))) {
    clause_fail(runtime, &directive->site, section->clause,
                "is at a device address; name the host's data, or use acc_memcpy_to_device or "
                "acc_memcpy_from_device");
  }
}

void directive_update(struct runtime *runtime, const struct acc_directive *directive) {
  struct sections sections = sections_of(runtime, directive);
  struct shipment shipment = {.is_data = true};
  FOR_EACH_SECTION(section, &sections) {
    if (section != sections.items && section->clause != section[-1].clause)
      shipment_send(runtime, &shipment);
    shipment.way = section->clause->kind == ACC_UPDATE_DEVICE ? UPLOAD : DOWNLOAD;
    if (section->has_pointers)
      continue;
    check_update(runtime, directive, section);
    ship_section(runtime, &shipment, section, NULL);
  }
  shipment_send(runtime, &shipment);
  free(sections.items);
}
