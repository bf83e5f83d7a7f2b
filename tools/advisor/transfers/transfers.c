/* Improves each family's plan, first with what --fix may apply and then with the rest. Each step's
 * saving is measured from the plan that the steps before it left, so none is counted twice. */
#include "transfers/transfers.h"

#include "base/text.h"
#include "findings/rewrite.h"
#include "transfers/families.h"
#include "transfers/picture.h"
#include "transfers/steps.h"
#include "transfers/validate.h"

#include <stdlib.h>

/* Of an H100 with pageable host memory: see docs/advisor.md. */
static const double BYTES_PER_SECOND = 6e9, SECONDS_PER_WAIT = 10e-6;

struct writer {
  struct report *report;
  changes changes;
  LIST(size_t) leaders;
};

/* Whether nothing in the region touches the device's copy outside `part`. */
static bool may_shrink(const struct family *family, const struct entry *region,
                       const struct subarray *part) {
  EACH (instance, region->instances) {
    struct sweep kept = {.section = subarray_section(part, instance)};
    EACH (entry, family->entries)
      EACH (inner, entry->instances)
        if (entry != region && moment_holds(instance->moment, inner->moment))
          return false;
    EACH (access, family->model->accesses) {
      struct sweep reach = {access->section, access->position.frame,
                            instance->moment->before.frame};
      if (access->construct && moment_holds(instance->moment, access->construct) &&
          symbol_class(access->base) == symbol_class(instance->base) &&
          (access->base != instance->base || access->section.rank != part->rank ||
           !sweep_is_covered(reach, (sweeps){0}, (sweeps){&kept, 1, 1})))
        return false;
    }
  }
  return true;
}

static void mention_parts(mentions *list, const struct entry *entry, enum side to,
                          const char *clause) {
  EACH (part, entry->parts[to])
    PUSH(*list, (struct mention){clause, subarray_text(entry, part)});
}

static mentions update_mentions(const struct entry *entry) {
  mentions list = {0};
  mention_parts(&list, entry, HOST, "self");
  mention_parts(&list, entry, DEVICE, "device");
  return list;
}

static mentions region_mentions(const struct family *family, const struct entry *entry) {
  const struct subarray *up = entry->parts[DEVICE].count ? entry->parts[DEVICE].items : NULL;
  const struct subarray *down = entry->parts[HOST].count ? entry->parts[HOST].items : NULL;
  bool is_both = up && down && subarray_equal(up, down);
  mentions list = {0};
  if (!entry_is_whole(entry, HOST) && !entry_is_whole(entry, DEVICE) &&
      !((is_both || !up != !down) && may_shrink(family, entry, up ? up : down)))
    PUSH(list, (struct mention){"create", subarray_text(entry, &entry->whole)});
  mention_parts(&list, entry, DEVICE, is_both ? "copy" : "copyin");
  if (!is_both)
    mention_parts(&list, entry, HOST, "copyout");
  return list;
}

/* A second clause would count a second reference, so a part travels in an update of its own. */
static void add_unstructured(changes *list, const struct entry *entry, struct change change) {
  bool enters = entry->form == FORM_ENTER, copies = entry_is_whole(entry, enters ? DEVICE : HOST);
  const char *clause = enters ? (copies ? "copyin" : "create") : (copies ? "copyout" : "delete");
  PUSH(change.mentions, (struct mention){clause, subarray_text(entry, &entry->whole)});
  PUSH(*list, change);
  mentions parts = update_mentions(entry);
  if (!copies && parts.count)
    PUSH(*list,
         (struct change){entry->statement, NULL, parts, "update", enters, change.finding, 0, NULL});
}

static unsigned update_options(const struct family *family, const struct entry *entry) {
  unsigned options = family->is_queued ? AFTER_QUEUES : 0;
  EACH (instance, entry->instances)
    if (!family->is_declared && !enclosing_region(family, entry, instance, false))
      options |= IF_PRESENT;
  return options;
}

static void add_changes(changes *list, const struct family *family, const struct entry *entry,
                        size_t finding) {
  struct change change = {entry->statement, entry->item, .is_after = entry->is_after,
                          .finding = finding};
  if (entry->view && entry->parts[HOST].count + entry->parts[DEVICE].count)
    change.declaration = view_declaration(entry);
  if (entry->form == FORM_ENTER || entry->form == FORM_EXIT) {
    add_unstructured(list, entry, change);
    return;
  }
  change.mentions =
      entry->form == FORM_REGION ? region_mentions(family, entry) : update_mentions(entry);
  if (entry->is_new)
    change.directive = entry->form == FORM_REGION ? "data" : "update";
  if (entry->is_new && entry->form == FORM_UPDATE)
    change.options = update_options(family, entry);
  if (change.mentions.count || change.item)
    PUSH(*list, change);
}

static void describe_change(struct finding *finding, const struct entry *entry, mentions now) {
  const char *was =
      text_format("%s(%s)", entry->item->clause->name, subarray_text(entry, &entry->whole));
  bool is_narrowed = false;
  for (enum side to = HOST; to < SIDES; to++)
    is_narrowed |= entry->parts[to].count && !entry_is_whole(entry, to);
  finding->rule = is_narrowed ? "wide-transfer" : "needless-transfer";
  if (entry->form != FORM_UPDATE && entry->form != FORM_REGION && is_narrowed)
    now = update_mentions(entry);
  /* The runtime skips a download of what no kernel wrote, though other compilers may not. */
  if (!finding->bytes && !finding->transfers && now.count) {
    finding->level = LEVEL_NOTE;
    finding->message =
        text_format("'%s' names a transfer that moves nothing; '%s' says what happens", was,
                    mentions_text(now));
    return;
  }
  finding->message = !now.count ? text_format("'%s' is not needed", was)
                                : text_format("'%s' moves more than is needed; '%s' is enough", was,
                                              mentions_text(now));
}

static void note_new_directives(struct finding *finding, changes own) {
  EACH (change, own) {
    if (change->declaration)
      PUSH(finding->notes,
           (struct note){statement_place(change->statement),
                         text_format("declare '%s' before it", change->declaration)});
    if (!change->directive)
      continue;
    bool is_region = text_is(change->directive, "data");
    const char *text = text_format("put '%s %s%s' %s this statement", change->directive,
                                   mentions_text(change->mentions), options_text(change->options),
                                   is_region          ? "round"
                                   : change->is_after ? "after"
                                                      : "before");
    PUSH(finding->notes, (struct note){statement_place(change->statement), text});
  }
}

static struct finding finding_of(const struct family *family, const struct entry *owner,
                                 changes own) {
  const struct advice *advice = &owner->advice;
  struct place place = owner->item ? place_at(owner->statement->source, owner->item->span.begin)
                                   : statement_place(owner->statement);
  struct finding finding = {.rule = advice->rule,
                            .level =
                                text_is(advice->rule, "stale-read") ? LEVEL_ERROR : LEVEL_WARNING,
                            .place = advice->place.source ? advice->place : place,
                            .message = advice->message,
                            .array = owner->name,
                            .proved = !advice->is_observed && !family->doubt,
                            .bytes = advice->saving.bytes,
                            .transfers = advice->saving.transfers,
                            .seconds = (double)advice->saving.bytes / BYTES_PER_SECOND +
                                       (double)advice->saving.waits * SECONDS_PER_WAIT,
                            .withheld = advice->withheld ? advice->withheld : family->doubt};
  mentions now = own.count ? own.items[0].mentions : (mentions){0};
  if (!finding.message && owner->item) {
    describe_change(&finding, owner, now);
  } else if (!finding.message) {
    finding.rule = "wide-transfer";
    finding.message = text_format("the new directive for '%s' could move less still", owner->name);
  } else if (owner->item && now.count) {
    PUSH(finding.notes, (struct note){place, text_format("make this '%s'", mentions_text(now))});
  }
  note_new_directives(&finding, own);
  EACH (note, advice->notes)
    PUSH(finding.notes, *note);
  return finding;
}

/* Reports what has changed since the last call. One array's edits are only right together. */
static void write_findings(struct writer *writer, struct family *family, const char *otherwise) {
  size_t first = writer->report->findings.count;
  EACH (owner, family->entries) {
    size_t index = writer->report->findings.count;
    if (!owner->advice.rule)
      continue;
    changes own = {0};
    EACH (entry, family->entries)
      if (&family->entries.items[entry->owner] == owner)
        add_changes(&own, family, entry, index);
    struct finding finding = finding_of(family, owner, own);
    finding.withheld = finding.withheld ? finding.withheld : otherwise;
    finding.level =
        otherwise && finding.level == LEVEL_WARNING && !finding.proved ? LEVEL_NOTE : finding.level;
    owner->advice = (struct advice){0};
    if (otherwise && finding.bytes <= 0 && finding.transfers <= 0)
      continue;
    PUSH(writer->report->findings, finding);
    while (writer->leaders.count <= index)
      PUSH(writer->leaders, writer->leaders.count);
    if (finding.withheld)
      continue;
    writer->leaders.items[index] = first;
    EACH (change, own)
      PUSH(writer->changes, *change);
  }
}

static void improve(struct family *family, bool careful) {
  while (hoist_region(family, careful) || batch_updates(family, careful) || move_updates(family) ||
         narrow_proved(family, careful) || narrow_observed(family, careful))
    continue;
}

static bool is_in_family(families all, const struct array *array) {
  EACH (family, all)
    EACH (member, family->arrays)
      if (*member == array)
        return true;
  return false;
}

void advise_transfers(struct report *report) {
  struct writer writer = {.report = report};
  families all = families_find(model_build(report->program));
  EACH (family, all) {
    supply_missing(family, report);
    improve(family, true);
    bool has_views = narrow_through_views(family);
    write_findings(&writer, family, NULL);
    if (!has_views) {
      improve(family, false);
      write_findings(&writer, family, "it rests on another change that is left to you");
    }
    report_waste(family, report);
  }
  EACH (recording, report->program->recordings)
    EACH (array, (*recording)->arrays)
      if (!is_in_family(all, *array))
        report_stale_reads(report, *array);
  while (writer.leaders.count < report->findings.count)
    PUSH(writer.leaders, writer.leaders.count);
  rewrite(report, writer.changes, writer.leaders.items);
  add_pictures(report);
}
