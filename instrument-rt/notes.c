#include "notes.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

struct touch *notes_touch(struct notes *notes, int32_t site, enum side side, bool writes,
                          int64_t tick) {
  for (struct touch *touch = notes->touches; touch; touch = touch->next)
    if (touch->site == site && touch->side == side && touch->writes == writes) {
      extremes_add(&touch->ticks, tick, false);
      return touch;
    }
  struct touch touch = {notes->touches, site, side, writes, {tick, tick}, {0}};
  return notes->touches = duplicate(&touch, sizeof touch);
}

struct target *notes_target(struct notes *notes, int32_t site, const char *name,
                            const struct aim *aim) {
  for (struct target *target = notes->targets; target; target = target->next)
    if (target->site == site && target->name == name) {
      target->varies |= memcmp(&target->aim, aim, sizeof *aim) != 0;
      return target;
    }
  struct target target = {notes->targets, site, name, *aim, false};
  return notes->targets = duplicate(&target, sizeof target);
}

void notes_move(struct notes *into, struct notes *from) {
  for (struct touch *touch; (touch = from->touches); free(touch)) {
    from->touches = touch->next;
    if (into)
      extremes_add(
          &notes_touch(into, touch->site, touch->side, touch->writes, touch->ticks.least)->ticks,
          touch->ticks.most, false);
  }
  for (struct target *target; (target = from->targets); free(target)) {
    from->targets = target->next;
    if (into)
      notes_target(into, target->site, target->name, &target->aim)->varies |= target->varies;
  }
}
