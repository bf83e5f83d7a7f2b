/* The program's allocations, by address. */
#ifndef ACCCLUSTER_INSTRUMENT_OBJECTS_H
#define ACCCLUSTER_INSTRUMENT_OBJECTS_H

#include "shadow.h"

/* The process's one shadow. Only the holder of the guard may use it, or anything else here. */
extern struct shadow the_shadow;

/* Ends any objects that it overlaps. An object's memory is used again but never freed, so a pointer
 * to one may be kept, along with its serial. One that has ended has no addresses. */
struct object *objects_add(struct range host, const char *storage, int32_t site, enum side origin);
void objects_remove(struct object *object);

/* Null if there is none; then *gap, unless that is null, gets the free addresses round it. */
struct object *objects_at(int64_t address, struct range *gap);

/* The lowest that overlaps `host`, or null. */
struct object *objects_find(struct range host);

#define FOR_EACH_OBJECT(item, addresses)                                                           \
  for (struct object * (item) = objects_find(addresses); (item);                                   \
       (item) = objects_find((struct range){(item)->host.end, (addresses).end}))

/* Offsets into the object, for the part of `host` that is in it. */
struct range object_part(const struct object *object, struct range host);

/* Changes whenever an object that has tags ends. */
int64_t objects_tracked_endings(void);

/* Accesses whatever objects have the addresses. On the device, only those with tags. */
void objects_access(struct range host, int32_t site, int way);

#endif
