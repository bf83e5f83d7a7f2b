/* Turns changes to directives into edits that keep the text round them as it is. */
#ifndef ACCCLUSTER_ADVISOR_REWRITE_H
#define ACCCLUSTER_ADVISOR_REWRITE_H

#include "findings/finding.h"

/* An item, and the clause that it belongs in. */
struct mention {
  const char *clause, *text;
};

typedef LIST(struct mention) mentions;

enum { IF_PRESENT = 1, AFTER_QUEUES = 2, OPTION_SETS = 4 };

/* An item gives way to the mentions, or else they go in a new directive beside the statement. */
struct change {
  const struct statement *statement;
  const struct item *item;
  mentions mentions;
  const char *directive; /* a new one's name */
  bool is_after;
  size_t finding;          /* its index in the report */
  unsigned options;        /* of a new update */
  const char *declaration; /* that the mentions need, in a block round the directive; or null */
};

typedef LIST(struct change) changes;

/* Gives each group of findings its edits. Findings with a common change or directive are a group,
 * and so are those whose `leaders` are equal; that has an entry for each finding. */
void rewrite(struct report *report, changes all, size_t *leaders);

const char *options_text(unsigned options); /* " wait" */
const char *mentions_text(mentions list);   /* "copyin(a[0:n], b[0:n]) create(c[0:n])" */

/* Why the item cannot be rewritten, or no directive put beside the statement; null if it can. */
const char *item_obstacle(const struct item *item);
const char *statement_obstacle(const struct statement *statement);

#endif
