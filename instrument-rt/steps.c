/* What an access does to an element with a given tag. */
#include "shadow.h"

#include "support/memory.h"

/* An array with more has a history that no edit could be judged by in reasonable time. */
enum { MOST_FLOWS = 2048 };

static struct flow *find_flow(struct story story, int32_t reader, enum side side, bool is_stale) {
  struct flow *flow = story.signature->flows;
  while (flow && !(flow->story.array == story.array && flow->story.writer == story.writer &&
                   flow->story.origin == story.origin && flow->reader == reader &&
                   flow->side == side && flow->is_stale == is_stale))
    flow = flow->alike;
  return flow;
}

static struct flow *flow_for(struct shadow *shadow, struct story story, int32_t reader,
                             enum side side, bool is_stale) {
  struct signature *forgotten = &shadow->cohorts.signatures.forgotten;
  struct array *array = story.array;
  struct flow *flow = find_flow(story, reader, side, is_stale);
  if (!flow && array->flow_count >= MOST_FLOWS) {
    story.signature = forgotten;
    flow = find_flow(story, reader, side, is_stale);
  }
  if (flow)
    return flow;
  if (story.signature == forgotten)
    array->doubt = "its values took too many different paths through the program";
  flow = allocate(1, sizeof *flow);
  *flow =
      (struct flow){array->flows, story.signature->flows, story, reader, side, is_stale, 0, {0}};
  array->flow_count++;
  return array->flows = story.signature->flows = flow;
}

/* Iterations run one after another. So the first to touch an element is the only one that a later
 * change must be compared with, and after that the one that changed it. */
static void contend(struct step *step, struct handling *handling, int32_t site, int way) {
  bool changes = way & CHANGES;
  if (changes || (handling->is_changed && (way & READS)))
    step->rival = *handling;
  if (handling->rival && !changes)
    return;
  step->stamps = true;
  handling->rival = site;
  handling->rival_writes = way & WRITES;
  handling->is_changed = changes;
}

static void work_out(struct shadow *shadow, struct step *step, int32_t site, int way) {
  struct cohorts *cohorts = &shadow->cohorts;
  struct handling handling = cohorts_handling(cohorts, step->old_tag);
  step->from = step->to = cohort_of(cohorts, step->old_tag);
  struct story story = step->from->story;
  struct notes *notes = &story.array->notes;
  enum side side = way & ON_DEVICE ? DEVICE : HOST;
  bool is_good = story.holders >> side & 1;
  step->is_idle = (way & PERHAPS) && !is_good;
  if (step->is_idle)
    return;
  if (way & READS)
    notes_touch(notes, site, side, false, cohorts->tick);
  if ((way & READS) && !handling.is_touched)
    step->flow = flow_for(shadow, story, site, side, !is_good && story.origin != NOBODY);
  if (way & WRITES) {
    step->written = &notes_touch(notes, site, side, true, cohorts->tick)->written;
    step->to = cohort_with(
        cohorts, (struct story){story.array, &cohorts->signatures.empty, site, side, 1 << side, 0});
  }
  if (way & CONTENDS)
    contend(step, &handling, site, way);
  handling.is_touched = true;
  handling.is_written |= !!(way & WRITES);
  step->tag = cohort_tag(cohorts, step->to, handling);
  step->is_idle = step->tag == step->old_tag;
}

static struct step *new_step(struct shadow *shadow, int32_t tag, int64_t key) {
  struct step *step = shadow->spare_steps;
  if (step)
    shadow->spare_steps = step->next;
  else
    step = allocate_raw(sizeof *step);
  *step = (struct step){.key = key, .next = shadow->steps, .old_tag = tag};
  work_out(shadow, step, step_site(key), (uint8_t)key);
  return shadow->steps = step;
}

struct step *shadow_find_step(struct shadow *shadow, int32_t tag, int64_t key) {
  struct step **link = &cohorts_mark(&shadow->cohorts, tag)->steps;
  while (*link && (*link)->key != key)
    link = &(*link)->alike;
  struct step *step = *link;
  if (step)
    *link = step->alike;
  else
    step = new_step(shadow, tag, key);
  /* A new step may have moved the marks. */
  struct mark *mark = cohorts_mark(&shadow->cohorts, tag);
  step->alike = mark->steps;
  return mark->steps = step;
}

void step_count(struct step *step, int64_t next_offset) {
  struct range run = step->run;
  step->run = (struct range){next_offset, next_offset};
  if (range_is_empty(run))
    return;
  step->from->bytes -= range_bytes(run);
  step->to->bytes += range_bytes(run);
  if (step->flow) {
    step->flow->bytes += range_bytes(run);
    byteset_add(&step->flow->elements, run);
  }
  if (step->written)
    byteset_add(step->written, run);
}

bool shadow_count(struct shadow *shadow) {
  bool has_news = false;
  for (struct step *step = shadow->steps; step; step = step->next) {
    has_news |= !range_is_empty(step->run);
    step_count(step, step->run.end);
  }
  return has_news;
}
