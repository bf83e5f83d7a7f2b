#include "uses.h"

#include "host.h"
#include "objects.h"
#include "support/integers.h"
#include "support/memory.h"
#include "support/reserved.h"

/* A loop that allocates another size at every step must not make the recording grow. */
enum { MOST_SIZES = 16 };

static const char unknown[] = "unknown", device[] = "device";

void uses_adopt(struct range host) {
  bool is_device = reserved_may_hold(host.start);
  while (!range_is_empty(host)) {
    struct range gap;
    const struct object *object = objects_at(host.start, &gap);
    if (!object)
      object = objects_add(range_intersection(gap, host), is_device ? device : unknown, 0,
                           is_device ? DEVICE : HOST);
    host.start = object->host.end;
  }
}

void uses_disown(struct range host) {
  for (struct object *object; (object = objects_find(host));) {
    host.start = object->host.end;
    if (!object->site)
      objects_remove(object);
  }
}

static struct array *new_array(const struct mention *mention, const struct object *object) {
  static int64_t count;
  struct array array = {.next = mention->point->arrays,
                        .name = mention->name ? duplicate_text(mention->name) : NULL,
                        .storage = object->storage,
                        .site = object->site,
                        .id = ++count,
                        .clause = mention->clause,
                        .element_bytes = larger(1, mention->element_bytes)};
  if (!object->site)
    array.doubt = object->storage == device ? "it is device memory from acc_malloc"
                                            : "it was not allocated by instrumented code";
  return mention->point->arrays = duplicate(&array, sizeof array);
}

static struct array *array_for(const struct mention *mention, const struct object *object) {
  struct array *newest = NULL;
  int sizes = 0;
  for (struct array *array = mention->point->arrays; array; array = array->next) {
    if (array->clause != mention->clause || array->site != object->site)
      continue;
    if (array->bytes == range_bytes(object->host))
      return array;
    newest = sizes++ ? newest : array;
  }
  if (sizes < MOST_SIZES)
    return new_array(mention, object);
  newest->doubt = "it was allocated with many different sizes";
  return newest;
}

static void track(const struct mention *mention, struct object *object) {
  struct array *array = array_for(mention, object);
  array->allocations++;
  array->bytes = larger(array->bytes, range_bytes(object->host));
  shadow_track(&the_shadow, object, array);
  object->serial++;
  host_end_quiet();
}

static struct usage *find_use(const struct mention *mention, struct array *array) {
  struct usage **link = &mention->point->uses;
  for (; *link; link = &(*link)->next)
    if ((*link)->array == array && (*link)->clause == mention->clause &&
        (*link)->level == mention->level)
      return *link;
  struct usage use = {.array = array,
                      .clause = mention->clause,
                      .level = mention->level,
                      .kind = mention->kind,
                      .name = mention->name ? duplicate_text(mention->name) : NULL,
                      .element_bytes = mention->element_bytes,
                      .dimension_count = smaller(mention->dimension_count, ACC_MAX_DIMENSIONS)};
  if (array->element_bytes == 1 && !array->name)
    array->element_bytes = larger(1, use.element_bytes);
  return *link = duplicate(&use, sizeof use);
}

static void count_execution(struct usage *use, const struct mention *mention) {
  bool is_first = !use->executions++;
  use->latest_execution = mention->point->executions;
  extremes_add(&use->ticks, mention->point->ticks.most, is_first);
  for (int64_t i = 0; i < use->dimension_count; i++) {
    extremes_add(&use->subscripts[i].lower, mention->dimensions[i].lower, is_first);
    extremes_add(&use->subscripts[i].length, mention->dimensions[i].length, is_first);
    extremes_add(&use->subscripts[i].stride, mention->dimensions[i].stride, is_first);
  }
  if (mention->point->statement)
    statement_bind(mention->point->statement, &use->values);
}

struct usage *use_for(const struct mention *mention, struct object *object) {
  if (!object->tags)
    track(mention, object);
  struct usage *use = find_use(mention, object->array);
  extremes_add(&use->base, mention->base - object->host.start, !use->executions);
  if (use->latest_execution != mention->point->executions)
    count_execution(use, mention);
  struct range named = object_part(object, mention->host);
  if (!range_is_empty(named) && !range_covers(use->latest_named, named))
    byteset_add(&use->named, use->latest_named = named);
  return use;
}
