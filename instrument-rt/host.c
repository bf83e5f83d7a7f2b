#include "host.h"

#include "guard.h"
#include "objects.h"
#include "sites.h"
#include "support/host.h"
#include "support/integers.h"
#include "support/memory.h"

#include <assert.h>
#include <string.h>

/* What a probe remembers of its last access. */
struct __attribute__((may_alias)) memo {
  struct object *object;
  int64_t key;         /* of its steps */
  struct touch *touch; /* of its writes to an object with no tags, while that has this serial */
  int64_t serial;
  const void *callee; /* an instrumented one */
  bool is_quiet;
};
static_assert(sizeof(struct memo) <= ACC_PROBE_WORDS * sizeof(uint64_t), "a probe holds a memo");

static struct acc_probe **quiet_probes;
static size_t quiet_count, quiet_capacity;

static struct memo *memo_of(struct acc_probe *probe) { return (struct memo *)probe->own; }

static int way_of(const struct acc_probe *probe) {
  return (probe->flags & ACC_READS ? READS : 0) | (probe->flags & ACC_WRITES ? WRITES : 0);
}

static struct range addresses(const void *start, uint64_t bytes) {
  uint64_t room = address_of(start) < 0 ? 0 : INT64_MAX - address_of(start);
  return bytes_at(address_of(start), (int64_t)(bytes < room ? bytes : room));
}

void host_end_quiet(void) {
  while (quiet_count) {
    struct acc_probe *probe = quiet_probes[--quiet_count];
    probe->quiet_bytes = 0;
    memo_of(probe)->is_quiet = false;
  }
}

static void quieten(struct acc_probe *probe, struct range host) {
  probe->quiet_low = host.start;
  probe->quiet_bytes = range_bytes(host);
  if (memo_of(probe)->is_quiet)
    return;
  memo_of(probe)->is_quiet = true;
  quiet_probes = reserve(quiet_probes, &quiet_capacity, quiet_count + 1, sizeof *quiet_probes);
  quiet_probes[quiet_count++] = probe;
}

__attribute__((noinline)) static void access_slowly(struct acc_probe *probe, struct range host) {
  struct memo *memo = memo_of(probe);
  int32_t site = site_of(probe)->id;
  struct range gap;
  struct object *object = objects_at(host.start, &gap);
  if (object && range_covers(object->host, host))
    shadow_access(&the_shadow, object, object_part(object, host), site, way_of(probe));
  else
    objects_access(host, site, way_of(probe));
  *memo = (struct memo){object, step_key(site, way_of(probe)), .is_quiet = memo->is_quiet};
  if (!object) {
    quieten(probe, gap);
  } else if (!object->tags && way_of(probe) == READS) {
    quieten(probe, object->host);
  } else if (!object->tags && (way_of(probe) & WRITES)) {
    memo->touch = notes_touch(&object->notes, site, HOST, true, the_shadow.cohorts.tick);
    memo->serial = object->serial;
  }
}

static inline bool access_quickly(const struct memo *memo, int64_t address, int64_t bytes) {
  struct object *object = memo->object;
  if (!object || address < object->host.start || bytes <= 0 || bytes > object->host.end - address)
    return false;
  int64_t offset = address - object->host.start;
  if (object->tags && shadow_is_cell(object, offset, bytes)) {
    shadow_step(&the_shadow, object, offset, bytes, memo->key);
    return true;
  }
  if (!memo->touch || memo->serial != object->serial ||
      memo->touch->ticks.most != the_shadow.cohorts.tick)
    return false;
  shadow_write_early(&the_shadow, object, bytes_at(offset, bytes), memo->touch->site);
  return true;
}

void acccluster_v1_host_access(struct acc_probe *probe, const void *address, uint64_t bytes) {
  if (!guard_enter())
    return;
  if (!access_quickly(memo_of(probe), address_of(address), (int64_t)bytes) && bytes)
    access_slowly(probe, addresses(address, bytes));
  guard_leave();
}

void acccluster_v1_host_string(struct acc_probe *probe, const char *string, uint64_t most) {
  size_t length = string ? strnlen(string, most) : 0;
  if (string)
    acccluster_v1_host_access(probe, string, length + (length < most));
}

/* A loop may pass an array to a library a million times, which says no more than once does. */
static void escape(struct object *object, const struct acc_probe *probe) {
  const struct cohorts *cohorts = &the_shadow.cohorts;
  int32_t site = site_of(probe)->id;
  if (object->escape.site == site && object->escape.tick == cohorts->tick &&
      object->escape.first_mark == cohorts->first_mark)
    return;
  object->escape.site = site;
  object->escape.tick = cohorts->tick;
  object->escape.first_mark = cohorts->first_mark;
  shadow_access(&the_shadow, object, object_part(object, object->host), site, way_of(probe));
}

void acccluster_v1_host_escape(struct acc_probe *probe, const void *pointer, const void *callee) {
  if ((callee && callee == memo_of(probe)->callee) || !guard_enter())
    return;
  struct object *object = objects_at(address_of(pointer), NULL);
  if (units_have_function(callee))
    memo_of(probe)->callee = callee;
  else if (object)
    escape(object, probe);
  guard_leave();
}

static void add_object(const struct acc_probe *probe, struct range host, bool is_written) {
  const struct site *site = site_of(probe);
  if (!host.start || range_is_empty(host))
    return;
  objects_add(host, site->kind, site->id, is_written ? HOST : NOBODY);
  host_end_quiet();
}

static struct object *object_starting(const void *address) {
  struct object *object = objects_at(address_of(address), NULL);
  return object && object->host.start == address_of(address) ? object : NULL;
}

void acccluster_v1_allocated(struct acc_probe *probe, const void *address, uint64_t bytes) {
  if (!guard_enter())
    return;
  add_object(probe, addresses(address, bytes), probe->flags & ACC_WRITES);
  guard_leave();
}

void acccluster_v1_released(struct acc_probe *probe, const void *address) {
  (void)probe;
  if (!guard_enter())
    return;
  struct object *object = object_starting(address);
  if (object)
    objects_remove(object);
  guard_leave();
}

/* It copies whatever is there, needed or not. The copies count as the allocation's own values. */
void acccluster_v1_reallocated(struct acc_probe *probe, const void *old, const void *address,
                               uint64_t bytes) {
  if ((!address && bytes) || !guard_enter())
    return;
  struct object *object = object_starting(old);
  if (object) {
    shadow_access(&the_shadow, object, object_part(object, addresses(old, bytes)),
                  site_of(probe)->id, READS | PERHAPS);
    objects_remove(object);
  }
  add_object(probe, addresses(address, bytes), old);
  guard_leave();
}
