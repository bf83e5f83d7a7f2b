/* What a transfer must carry on every path, at every size. It is enough for it to carry all that
 * may be read after it, or else all that may have been written before it, leaving out what another
 * transfer or a write is sure to supply on the way. */
#ifndef ACCCLUSTER_ADVISOR_PROOF_H
#define ACCCLUSTER_ADVISOR_PROOF_H

#include "transfers/family.h"

/* The nearest statement round an access that a directive can go beside, and what it reaches there.
 */
const struct moment *access_moment(const struct access *access);
struct sweep access_reach(const struct access *access);
/* Whether it writes every element of that reach's hull. */
bool access_fills(const struct access *access);

/* An access, or one part of a transfer. A transfer reads the side that it comes from. */
struct event {
  struct position position;
  struct place place;
  struct symbol *base;
  struct section section;
  enum side side;
  bool reads, writes;
  bool is_certain; /* it surely replaces its section: on its side, or the other for a transfer */
  const struct access *access;
  const struct entry *entry;
};

typedef LIST(struct event) events;

/* Those of the plan as it stands. The caller frees the items. */
events family_events(const struct family *family);

struct transfer {
  const struct family *family;
  const struct entry *entry;
  const struct instance *instance;
  enum side to;
};

enum reason { FOR_READS, FOR_WRITES };

/* The reads that may need the transfer, or the writes whose values it may have to carry. */
events transfer_dependents(struct transfer transfer, events all, enum reason reason);

/* What the transfer must carry for one of those; its rank is 0 if that is not known. */
struct section transfer_share(struct transfer transfer, const struct event *event,
                              enum reason reason);

/* Whether a condition may be what keeps the access inside the array. */
bool event_is_guarded(const struct event *event, const struct frame *outer,
                      const struct section *bounds);

/* Whether a new transfer can overwrite no newer value. */
bool transfer_is_harmless(struct transfer transfer, events all);

#endif
