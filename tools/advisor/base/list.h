/* Growing arrays, in the pool. */
#ifndef ACCCLUSTER_ADVISOR_LIST_H
#define ACCCLUSTER_ADVISOR_LIST_H

#include "base/pool.h"
#include "support/memory.h"

/* {0} is the empty list. */
#define LIST(type)                                                                                 \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

/* Appends an item, and may move the others. The item must not be computed from the list. */
#define PUSH(list, ...)                                                                            \
  ((list).items = pool_reserve((list).items, &(list).capacity, (list).count + 1,                   \
                               sizeof(__typeof__(*(list).items))),                                 \
   (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

#define LAST(list) ((list).items[(list).count - 1])

/* `item` points to each in turn. */
#define EACH(item, list)                                                                           \
  for (__typeof__ (&*(list).items)(item) = (list).items;                                           \
       (item) && (item) < (list).items + (list).count; (item)++)

#endif
