/* What acc-serve can be asked to do. Each ends the process if it cannot. */
#ifndef ACCCLUSTER_SERVE_VERBS_H
#define ACCCLUSTER_SERVE_VERBS_H

#include "options.h"

void serve(const struct options *options); /* until a signal ends it */
void show_status(const struct options *options);
void make_key(const struct options *options);
void work(const struct options *options); /* for one client, until it leaves */

#endif
