#include "objects.h"

#include "support/memory.h"

#include <search.h>

struct shadow the_shadow;

static void *tree;
static struct object *spare;
static int64_t tracked_endings;

/* A search passes both neighbours of an address that it does not find. */
struct search {
  int64_t address;
  struct range *gap;
};

static int compare_with_object(const void *key, const void *item) {
  const struct search *search = key;
  const struct object *object = item;
  if (search->address < object->host.start) {
    search->gap->end = object->host.start;
    return -1;
  }
  if (search->address < object->host.end)
    return 0;
  search->gap->start = object->host.end;
  return 1;
}

static int compare_objects(const void *left, const void *right) {
  const struct object *a = left, *b = right;
  return (a->host.start > b->host.start) - (a->host.start < b->host.start);
}

struct object *objects_at(int64_t address, struct range *gap) {
  struct range own = {0, INT64_MAX};
  struct object **found = tfind(&(struct search){address, &own}, &tree, compare_with_object);
  if (gap)
    *gap = own;
  return found ? *found : NULL;
}

struct object *objects_find(struct range host) {
  struct range gap;
  if (range_is_empty(host))
    return NULL;
  struct object *object = objects_at(host.start, &gap);
  return object || gap.end >= host.end ? object : objects_at(gap.end, NULL);
}

void objects_remove(struct object *object) {
  tdelete(object, &tree, compare_objects);
  tracked_endings += object->tags != NULL;
  shadow_remove(&the_shadow, object);
  object->host = (struct range){0};
  object->escape.site = 0;
  object->serial++;
  object->next = spare;
  spare = object;
}

struct object *objects_add(struct range host, const char *storage, int32_t site, enum side origin) {
  for (struct object *old; (old = objects_find(host));)
    objects_remove(old);
  struct object *object = spare ? spare : allocate(1, sizeof *object);
  spare = object->next;
  object->host = host;
  object->storage = storage;
  object->site = site;
  shadow_add(&the_shadow, object, origin);
  tsearch(object, &tree, compare_objects);
  return object;
}

struct range object_part(const struct object *object, struct range host) {
  host = range_intersection(host, object->host);
  return (struct range){host.start - object->host.start, host.end - object->host.start};
}

int64_t objects_tracked_endings(void) { return tracked_endings; }

void objects_access(struct range host, int32_t site, int way) {
  FOR_EACH_OBJECT (object, host) {
    if (object->tags || !(way & ON_DEVICE))
      shadow_access(&the_shadow, object, object_part(object, host), site, way);
  }
}
