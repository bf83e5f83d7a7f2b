/* Dijkstra's banker, for the memory that cannot be spilled: the host's, to which arrays spill. A
 * loan waits unless the jobs could afterwards, one after another, each still get all that it may
 * claim. A job's ranks wait for each other, so they have one account. The caller owns all memory.
 */
#ifndef ACCCLUSTER_SERVE_BANKER_H
#define ACCCLUSTER_SERVE_BANKER_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

enum { MOST_NEWCOMERS = 16 }; /* jobs with nothing yet that may pass one waiting loan */

struct account {
  int64_t claim, held, asked;
  bool could_finish; /* scratch */
  LIST_ENTRY(account) all;
};

/* {0} to begin with. */
struct loan {
  struct account *account; /* null unless it is waiting */
  int64_t bytes;
  int passes;
  TAILQ_ENTRY(loan) in_queue;
};

struct banker {
  int64_t capacity, lent;
  void (*grant)(struct loan *loan); /* it only passes the word on */
  LIST_HEAD(, account) accounts;
  TAILQ_HEAD(, loan) queue;
};

void banker_start(struct banker *banker, int64_t capacity, void (*grant)(struct loan *));

/* The claim is at most the capacity. An account is closed with nothing held or asked. */
void banker_open(struct banker *banker, struct account *account, int64_t claim);
void banker_close(struct account *account);

/* Returns false, doing nothing, if the account would go over its claim. */
bool banker_ask(struct banker *banker, struct account *account, struct loan *loan, int64_t bytes);
void banker_withdraw(struct banker *banker, struct loan *loan);
void banker_repay(struct banker *banker, struct account *account, int64_t bytes);

/* Grants. Call it after any of the changes above. */
void banker_advance(struct banker *banker);

#endif
