/* Decides which launches get the device's memory, and which buffers make way for them.
 *
 * Only the first launch in the queue evicts, and it may evict any buffer but its own, those of the
 * launches behind it too. A tenant obeys an eviction whatever it is waiting for, so the first
 * launch always comes to fit, and there is no deadlock. It cannot obey while its kernel runs, and
 * then others make the room if they can. The caller owns all memory. */
#ifndef ACCCLUSTER_SERVE_ADMISSION_H
#define ACCCLUSTER_SERVE_ADMISSION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

enum { MOST_PASSES = 16 }; /* of one waiting launch, by later ones that fit the free memory */

enum residence { ABSENT, RESIDENT, LEAVING };

/* A buffer. {0} to begin with. */
struct lodging {
  enum residence residence;
  bool is_wanted; /* by its tenant's waiting launch */
  bool is_late;   /* it was LEAVING at the last tick already */
  int64_t bytes;
  struct tenant *tenant;
  TAILQ_ENTRY(lodging) by_use; /* unless it is ABSENT */
  SLIST_ENTRY(lodging) fellow; /* while it is wanted */
};

/* One client, which waits for one launch at a time. {0} to begin with. */
struct tenant {
  bool is_waiting;
  bool is_stuck; /* an eviction has outlasted two ticks, and it has obeyed none since */
  int passes;
  int64_t wanted_bytes;
  SLIST_HEAD(, lodging) wanted;
  TAILQ_ENTRY(tenant) in_queue;
};

struct admission {
  int64_t budget, used, leaving; /* the last is part of the second */
  /* These only pass the word on. A tenant obeys them in the order given. */
  void (*grant)(struct tenant *tenant);
  void (*evict)(struct lodging *lodging);
  TAILQ_HEAD(, lodging) residents; /* the longest idle first */
  TAILQ_HEAD(, lodging) leavers;
  bool has_stuck; /* any tenant was, at the last tick */
  TAILQ_HEAD(, tenant) queue;
};

void admission_start(struct admission *admission, int64_t budget, void (*grant)(struct tenant *),
                     void (*evict)(struct lodging *));

/* Adds a buffer to the tenant's next launch. Returns false, adding nothing, if it is there already
 * or the launch could then never fit. */
bool admission_want(const struct admission *admission, struct tenant *tenant,
                    struct lodging *lodging, int64_t bytes);
void admission_ask(struct admission *admission, struct tenant *tenant);
void admission_withdraw(struct admission *admission, struct tenant *tenant);

/* A launch has used it. */
void admission_touch(struct admission *admission, struct lodging *lodging);
/* It has left the device, on its own or when it was told to. */
void admission_vacate(struct admission *admission, struct lodging *lodging);

/* Call it at intervals within which a tenant normally obeys an eviction. */
void admission_tick(struct admission *admission);

/* Grants and evicts. Call it after any of the changes above. */
void admission_advance(struct admission *admission);

#endif
