#include "admission.h"

#include <assert.h>

void admission_start(struct admission *admission, int64_t budget, void (*grant)(struct tenant *),
                     void (*evict)(struct lodging *)) {
  *admission = (struct admission){.budget = budget, .grant = grant, .evict = evict};
  TAILQ_INIT(&admission->residents);
  TAILQ_INIT(&admission->leavers);
  TAILQ_INIT(&admission->queue);
}

bool admission_want(const struct admission *admission, struct tenant *tenant,
                    struct lodging *lodging, int64_t bytes) {
  assert(!tenant->is_waiting);
  bytes = lodging->residence == ABSENT ? bytes : lodging->bytes;
  if (lodging->is_wanted || bytes <= 0 || bytes > admission->budget - tenant->wanted_bytes)
    return false;
  lodging->is_wanted = true;
  lodging->bytes = bytes;
  lodging->tenant = tenant;
  tenant->wanted_bytes += bytes;
  SLIST_INSERT_HEAD(&tenant->wanted, lodging, fellow);
  return true;
}

void admission_ask(struct admission *admission, struct tenant *tenant) {
  assert(!tenant->is_waiting);
  tenant->is_waiting = true;
  TAILQ_INSERT_TAIL(&admission->queue, tenant, in_queue);
}

void admission_withdraw(struct admission *admission, struct tenant *tenant) {
  struct lodging *lodging;
  SLIST_FOREACH (lodging, &tenant->wanted, fellow)
    lodging->is_wanted = false;
  if (tenant->is_waiting)
    TAILQ_REMOVE(&admission->queue, tenant, in_queue);
  *tenant = (struct tenant){0};
}

void admission_touch(struct admission *admission, struct lodging *lodging) {
  if (lodging->residence != RESIDENT)
    return;
  TAILQ_REMOVE(&admission->residents, lodging, by_use);
  TAILQ_INSERT_TAIL(&admission->residents, lodging, by_use);
}

void admission_vacate(struct admission *admission, struct lodging *lodging) {
  if (lodging->residence == RESIDENT)
    TAILQ_REMOVE(&admission->residents, lodging, by_use);
  if (lodging->residence == LEAVING) {
    TAILQ_REMOVE(&admission->leavers, lodging, by_use);
    admission->leaving -= lodging->bytes;
    lodging->is_late = lodging->tenant->is_stuck = false;
  }
  if (lodging->residence != ABSENT)
    admission->used -= lodging->bytes;
  lodging->residence = ABSENT;
}

void admission_tick(struct admission *admission) {
  admission->has_stuck = false;
  struct lodging *lodging;
  TAILQ_FOREACH (lodging, &admission->leavers, by_use) {
    lodging->tenant->is_stuck |= lodging->is_late;
    admission->has_stuck |= lodging->is_late;
    lodging->is_late = true;
  }
}

static int64_t wanted_bytes_in(const struct tenant *tenant, enum residence residence) {
  int64_t bytes = 0;
  const struct lodging *lodging;
  SLIST_FOREACH (lodging, &tenant->wanted, fellow)
    bytes += lodging->residence == residence ? lodging->bytes : 0;
  return bytes;
}

/* A buffer that has been told to leave must do so first, since that word is on its way. */
static bool fits_now(const struct admission *admission, const struct tenant *tenant) {
  return !wanted_bytes_in(tenant, LEAVING) &&
         wanted_bytes_in(tenant, ABSENT) <= admission->budget - admission->used;
}

static void admit(struct admission *admission, struct tenant *tenant) {
  for (struct tenant *ahead = TAILQ_FIRST(&admission->queue); ahead != tenant;
       ahead = TAILQ_NEXT(ahead, in_queue))
    ahead->passes++;
  struct lodging *lodging;
  SLIST_FOREACH (lodging, &tenant->wanted, fellow) {
    admission_vacate(admission, lodging);
    lodging->residence = RESIDENT;
    admission->used += lodging->bytes;
    TAILQ_INSERT_TAIL(&admission->residents, lodging, by_use);
  }
  admission_withdraw(admission, tenant);
  admission->grant(tenant);
}

/* `first` is that of the residents or of the leavers. */
static int64_t stuck_bytes(const struct lodging *first, const struct tenant *except) {
  int64_t bytes = 0;
  for (const struct lodging *lodging = first; lodging; lodging = TAILQ_NEXT(lodging, by_use))
    bytes += lodging->tenant->is_stuck && lodging->tenant != except ? lodging->bytes : 0;
  return bytes;
}

/* If it cannot do without the stuck tenants' memory, it waits for that and spares the others'. */
static void make_room(struct admission *admission, const struct tenant *tenant) {
  int64_t needed = tenant->wanted_bytes - wanted_bytes_in(tenant, RESIDENT);
  bool avoids_stuck = false;
  if (admission->has_stuck) {
    int64_t overdue = stuck_bytes(TAILQ_FIRST(&admission->leavers), tenant);
    int64_t stuck = overdue + stuck_bytes(TAILQ_FIRST(&admission->residents), tenant);
    avoids_stuck = tenant->wanted_bytes <= admission->budget - stuck;
    needed += avoids_stuck ? overdue : 0;
  }
  struct lodging *next = TAILQ_FIRST(&admission->residents);
  while (admission->budget - admission->used + admission->leaving < needed) {
    struct lodging *lodging = next;
    assert(lodging);
    next = TAILQ_NEXT(lodging, by_use);
    if (lodging->tenant == tenant ? lodging->is_wanted : avoids_stuck && lodging->tenant->is_stuck)
      continue;
    TAILQ_REMOVE(&admission->residents, lodging, by_use);
    TAILQ_INSERT_TAIL(&admission->leavers, lodging, by_use);
    lodging->residence = LEAVING;
    admission->leaving += lodging->bytes;
    admission->evict(lodging);
  }
}

/* Whoever passes a launch passes all before it, so the first has been passed most. */
void admission_advance(struct admission *admission) {
  for (struct tenant *tenant = TAILQ_FIRST(&admission->queue), *next = NULL; tenant;
       tenant = next) {
    next = TAILQ_NEXT(tenant, in_queue);
    const struct tenant *first = TAILQ_FIRST(&admission->queue);
    if (tenant != first && first->passes >= MOST_PASSES)
      break;
    if (fits_now(admission, tenant))
      admit(admission, tenant);
  }
  if (!TAILQ_EMPTY(&admission->queue))
    make_room(admission, TAILQ_FIRST(&admission->queue));
}
