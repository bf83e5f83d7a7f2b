/* Turns what the runtime does into points, uses, and effects on elements. */
#include "data/observer.h"

#include "guard.h"
#include "kernels.h"
#include "lifetime.h"
#include "objects.h"
#include "pieces.h"
#include "points.h"
#include "support/memory.h"
#include "support/reduce.h"
#include "support/reserved.h"
#include "survey.h"
#include "uses.h"

#include <string.h>

enum { NAME_BYTES = 256 };

static struct runtime *runtime;
static _Thread_local bool holds_guard;

/* The call of the runtime that is at work. */
static struct call {
  struct acc_site place;
  struct site *point; /* null until something happens */
  bool is_passed;     /* nothing has had an effect since the point was passed */
  const struct acc_directive *directive;
  struct mention section;
  const struct acc_kernel *kernel;
  const struct arguments *arguments;
  bool has_run;
  const struct block *counted[2]; /* whose MPI buffers have had their transfer to that side */
} call;

/* Data regions that have begun: a region's end is not at a point of its statement. */
static struct open_region {
  const struct acc_directive *directive;
  struct statement *statement;
} *regions;
static size_t region_count, region_capacity;

void observe_start(struct runtime *started) {
  runtime = started;
  /* A recording follows whole transfers and whole launches. */
  runtime->settings.pipeline = PIPELINE_OFF;
  shadow_start(&the_shadow);
  survey_start();
  /* Last, as it starts a thread that reads the rest. */
  lifetime_start(runtime);
}

void observe_enter(const struct acc_site *site) {
  holds_guard = guard_enter();
  call.place = *site;
  lifetime_note_use();
}

static void end_point(void) {
  if (call.point && call.is_passed)
    shadow_end_epoch(&the_shadow);
  else if (call.point)
    points_pass(call.point);
  if (call.kernel)
    kernels_forget_native();
  call = (struct call){.place = call.place};
}

static void begin_point(struct statement *statement, const struct acc_site *place,
                        const char *kind) {
  end_point();
  call.point = site_for_call(statement, place, kind);
  points_reach(call.point);
}

static struct site *point(void) {
  if (!call.point)
    begin_point(points_statement(), &call.place, "routine");
  return call.point;
}

void observe_leave(void) {
  if (!holds_guard)
    return;
  end_point();
  holds_guard = false;
  guard_leave();
}

static struct statement *end_region(const struct acc_directive *directive) {
  for (size_t i = region_count; i-- > 0;)
    if (regions[i].directive == directive) {
      struct statement *statement = regions[i].statement;
      memmove(regions + i, regions + i + 1, (--region_count - i) * sizeof *regions);
      return statement;
    }
  return NULL;
}

void observe_directive(const struct acc_directive *directive, enum deed deed) {
  static const char *const kinds[] = {[DEED_BEGIN] = "enter",
                                      [DEED_END] = "exit",
                                      [DEED_ENTER] = "enter",
                                      [DEED_EXIT] = "exit",
                                      [DEED_UPDATE] = "update"};
  begin_point(deed == DEED_END ? end_region(directive) : points_statement(), &directive->site,
              kinds[deed]);
  call.directive = directive;
  if (deed != DEED_BEGIN)
    return;
  regions = reserve(regions, &region_capacity, region_count + 1, sizeof *regions);
  regions[region_count++] = (struct open_region){directive, call.point->statement};
}

void observe_launch(const struct acc_kernel *kernel, const struct arguments *arguments) {
  begin_point(points_statement(), &kernel->site, "launch");
  call.kernel = kernel;
  call.arguments = arguments;
}

void observe_section(const struct section *section) {
  static const char *const kinds[] = {
      [ACC_COPY] = "copy",        [ACC_COPYIN] = "copyin",        [ACC_COPYOUT] = "copyout",
      [ACC_CREATE] = "create",    [ACC_PRESENT] = "present",      [ACC_DELETE] = "delete",
      [ACC_UPDATE_SELF] = "self", [ACC_UPDATE_DEVICE] = "device", [ACC_NO_CREATE] = "no_create",
      [ACC_ATTACH] = "attach",    [ACC_DETACH] = "detach"};
  const struct acc_clause *clause = section->clause;
  const struct acc_directive *directive = call.directive;
  /* The rows of an open region are counted again when another directive might release them. */
  if (!directive || clause < directive->clauses ||
      clause >= directive->clauses + directive->clause_count)
    return;
  bool is_routine = call.point->routine;
  call.section = (struct mention){.point = call.point,
                                  .clause = clause - directive->clauses,
                                  .level = section->level,
                                  .kind = kinds[clause->kind],
                                  .name = is_routine ? NULL : clause->name,
                                  .base = section->base,
                                  .element_bytes = is_routine              ? 1
                                                   : section->has_pointers ? (int64_t)sizeof(void *)
                                                                           : clause->element_bytes,
                                  .dimension_count = clause->dimension_count,
                                  .dimensions = clause->dimensions,
                                  .host = section->host};
  FOR_EACH_OBJECT (object, section->host) {
    use_for(&call.section, object);
  }
}

/* An implicit mapping is described as its argument's name in quotes. */
static struct mention implicit_mention(const struct mapping *mapping) {
  struct mention mention = {point(),
                            NO_CLAUSE,
                            .kind = call.kernel ? "copy" : "routine",
                            .base = mapping->host.start,
                            .element_bytes = 1,
                            .host = mapping->host};
  for (int64_t i = 0; call.kernel && i < call.kernel->array_count && !mention.name; i++) {
    const struct acc_array *array = &call.kernel->arrays[i];
    char quoted[NAME_BYTES];
    snprintf(quoted, sizeof quoted, "'%s'", array->name);
    if (strcmp(quoted, mapping->description) != 0)
      continue;
    mention.name = array->name;
    mention.clause = FIRST_ARGUMENT - call.kernel->array_count - i;
    mention.element_bytes = array->element_bytes;
    if (!(array->flags & ACC_TARGET))
      mention.base = address_of(call.arguments->arrays[i].pointer);
  }
  return mention;
}

static struct usage *use_of(const struct mapping *mapping, struct object *object) {
  struct mention mention = call.section.point ? call.section : implicit_mention(mapping);
  return use_for(&mention, object);
}

static void affect(struct object *object, struct range host, enum effect effect) {
  point();
  call.is_passed = false;
  shadow_affect(&the_shadow, object, object_part(object, host), effect);
}

/* Nothing says which side has the values that the program means, so both count as good. */
static void lend(struct object *object, struct range host) {
  object->array->doubt = "it was mapped with acc_map_data";
  shadow_access(&the_shadow, object, object_part(object, host), point()->id, WRITES | ON_DEVICE);
  affect(object, host, DOWNLOADED);
}

void observe_creation(const struct mapping *mapping) {
  pieces_forget();
  if (reserved_may_hold(mapping->host.start))
    return;
  uses_adopt(mapping->host);
  FOR_EACH_OBJECT (object, mapping->host) {
    use_of(mapping, object)->creations++;
    affect(object, mapping->host, CREATED);
    if (!call.directive && !call.kernel)
      lend(object, mapping->host);
  }
}

void observe_release(const struct mapping *mapping) {
  pieces_forget();
  FOR_EACH_OBJECT (object, mapping->host) {
    use_of(mapping, object)->releases++;
    affect(object, mapping->host, RELEASED);
  }
  uses_disown(mapping->host);
}

/* Counts a copy to `side`. *is_counted says whether its transfer has been, and is set. */
static void count_copy(struct usage *use, struct range offsets, enum side side, bool *is_counted) {
  use->copies[side] += !*is_counted;
  use->bytes[side] += range_bytes(offsets);
  byteset_add(&use->moved, offsets);
  *is_counted = true;
}

static void ship(const struct shipment *shipment, const struct mapping *mapping, struct range host,
                 bool *is_counted) {
  FOR_EACH_OBJECT (object, host) {
    if (shipment->is_data)
      count_copy(use_of(mapping, object), object_part(object, host),
                 shipment->way == UPLOAD ? DEVICE : HOST, is_counted);
    if (object->tags && shipment->way == ZERO_FILL)
      shadow_access(&the_shadow, object, object_part(object, host), point()->id,
                    WRITES | ON_DEVICE);
    else if (object->tags)
      affect(object, host, shipment->way == UPLOAD ? UPLOADED : DOWNLOADED);
  }
}

/* The runtime also copies to and from buffers of its own, which leaves the program's as they are.
 */
static void ship_segment(const struct shipment *shipment, struct segment segment,
                         bool *is_counted) {
  struct range host = bytes_at(segment.host, range_bytes(segment.offsets));
  FOR_EACH_MAPPING(mapping, &runtime->table, host) {
    if (mapping->block == shipment->block &&
        mapping_offset(mapping, segment.host) == segment.offsets.start)
      ship(shipment, mapping, range_intersection(host, mapping->host), is_counted);
  }
}

/* A download leaves out the bytes that the device has no value for. */
void observe_shipment(const struct shipment *shipment) {
  struct ranges all = {&(struct range){0, shipment->block->layout->size}, 1, 1};
  const struct ranges *sent =
      shipment->way == DOWNLOAD ? &shipment->block->layout->parts[0].held : &all;
  const struct segments *segments = &shipment->segments;
  bool is_counted = false;
  for (size_t i = 0, j = 0; i < segments->count && j < sent->count;) {
    struct segment segment = segments->items[i];
    struct range both = range_intersection(segment.offsets, sent->items[j]);
    if (!range_is_empty(both))
      ship_segment(shipment,
                   (struct segment){both, segment.host + (both.start - segment.offsets.start)},
                   &is_counted);
    ++*(segment.offsets.end <= sent->items[j].end ? &i : &j);
  }
}

/* The runtime's own access for the program: on the device, if the bytes are present. */
static void access_where_present(struct range bytes, int way) {
  const struct mapping *mapping = table_find(&runtime->table, bytes);
  if (mapping && mapping->kind == MAPPING_HANDLE)
    bytes = bytes_at(mapping->twin + (bytes.start - mapping->host.start), range_bytes(bytes));
  objects_access(bytes, point()->id, way | (mapping ? ON_DEVICE : 0));
}

/* A launch reads the pointers and sizes that its kernel may use, whether or not it does. */
void observe_value(struct range bytes) {
  access_where_present(bytes, READS | (call.kernel ? PERHAPS : 0));
}

static void access_reductions(void) {
  const struct acc_kernel *kernel = call.kernel;
  for (int64_t i = 0; i < kernel->reduction_count; i++)
    access_where_present(
        bytes_at(address_of(call.arguments->variables[i]), type_bytes(kernel->reductions[i].type)),
        READS | WRITES);
  for (int64_t i = 0; i < kernel->array_count; i++) {
    const struct acc_array_argument *argument = &call.arguments->arrays[i];
    if (kernel->arrays[i].flags & ACC_REDUCED)
      access_where_present(bytes_at(address_of(argument->pointer), argument->bytes),
                           READS | WRITES);
  }
}

void observe_run(const struct launch *launch, const struct bound_arrays *bound) {
  if (!call.has_run)
    points_pass(call.point);
  call.has_run = call.is_passed = true;
  call.counted[HOST] = call.counted[DEVICE] = NULL;
  shadow_end_epoch(&the_shadow);
  access_reductions();
  shadow_end_epoch(&the_shadow);
  kernels_prepare(runtime, call.point, launch, bound);
}

/* The host's address for a device pointer, if it has one. */
static int64_t host_twin(int64_t address) {
  const struct mapping *mapping = table_find(&runtime->table, bytes_at(address, 1));
  bool is_handle = mapping && mapping->kind == MAPPING_HANDLE;
  return is_handle ? mapping->twin + (address - mapping->host.start) : address;
}

static void access_for_copy(int64_t address, int64_t bytes, int way) {
  bool is_device = reserved_may_hold(address);
  struct range host = bytes_at(host_twin(address), bytes);
  objects_access(host, point()->id, way | (is_device ? ON_DEVICE : 0));
}

/* Its bytes count for the array on the device. */
static void count_foreign_copy(int64_t device, int64_t bytes, enum side side) {
  const struct mapping *mapping = table_find(&runtime->table, bytes_at(host_twin(device), 1));
  struct range host = bytes_at(host_twin(device), bytes);
  bool is_counted = false;
  uses_adopt(mapping->host);
  FOR_EACH_OBJECT (object, host) {
    count_copy(use_of(mapping, object), object_part(object, host), side, &is_counted);
  }
}

void observe_copy(int64_t to, int64_t from, int64_t bytes) {
  /* Between an array's own two copies it is an update, which comes as a shipment. */
  if (host_twin(to) == host_twin(from))
    return;
  if (to && reserved_may_hold(to) != reserved_may_hold(from))
    count_foreign_copy(reserved_may_hold(to) ? to : from, bytes,
                       reserved_may_hold(to) ? DEVICE : HOST);
  access_for_copy(from, bytes, READS);
  if (to)
    access_for_copy(to, bytes, WRITES);
}

void observe_mirror(struct range bytes, enum way way) {
  enum side side = way == UPLOAD ? DEVICE : HOST;
  const struct block *block = table_find(&runtime->table, bytes)->block;
  struct range host = bytes_at(host_twin(bytes.start), range_bytes(bytes));
  struct mention mention = {point(), NO_CLAUSE, .kind = "message", .element_bytes = 1,
                            .host = host};
  bool is_counted = call.counted[side] == block;
  call.counted[side] = block;
  uses_adopt(host);
  FOR_EACH_OBJECT (object, host) {
    mention.base = object->host.start;
    count_copy(use_for(&mention, object), object_part(object, host), side, &is_counted);
  }
  objects_access(host, point()->id, ON_DEVICE | (way == UPLOAD ? WRITES : READS));
}
