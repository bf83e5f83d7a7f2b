/* Addresses that the host cannot read or write, to give out as device pointers. */
#ifndef ACCCLUSTER_SUPPORT_RESERVED_H
#define ACCCLUSTER_SUPPORT_RESERVED_H

#include "support/ranges.h"

/* `bytes` of them, from `skip` bytes into a page; the address after the last is reserved too. Empty
 * if there is no room. */
struct range reserved_new(int64_t skip, int64_t bytes);
void reserved_free(struct range range);

/* Whether the address is where these are normally given out, be it in use or freed. */
bool reserved_may_hold(int64_t address);

#endif
