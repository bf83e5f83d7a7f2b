#include "banker.h"

#include <assert.h>
#include <stddef.h>

void banker_start(struct banker *banker, int64_t capacity, void (*grant)(struct loan *)) {
  *banker = (struct banker){.capacity = capacity, .grant = grant};
  TAILQ_INIT(&banker->queue);
}

void banker_open(struct banker *banker, struct account *account, int64_t claim) {
  assert(claim <= banker->capacity);
  *account = (struct account){.claim = claim};
  LIST_INSERT_HEAD(&banker->accounts, account, all);
}

void banker_close(struct account *account) {
  assert(!account->held && !account->asked);
  LIST_REMOVE(account, all);
}

bool banker_ask(struct banker *banker, struct account *account, struct loan *loan, int64_t bytes) {
  assert(!loan->account && bytes > 0);
  if (bytes > account->claim - account->held - account->asked)
    return false;
  *loan = (struct loan){.account = account, .bytes = bytes};
  account->asked += bytes;
  TAILQ_INSERT_TAIL(&banker->queue, loan, in_queue);
  return true;
}

void banker_withdraw(struct banker *banker, struct loan *loan) {
  if (!loan->account)
    return;
  TAILQ_REMOVE(&banker->queue, loan, in_queue);
  loan->account->asked -= loan->bytes;
  loan->account = NULL;
}

void banker_repay(struct banker *banker, struct account *account, int64_t bytes) {
  account->held -= bytes;
  banker->lent -= bytes;
}

static bool is_safe(struct banker *banker) {
  struct account *account;
  LIST_FOREACH (account, &banker->accounts, all)
    account->could_finish = false;
  int64_t available = banker->capacity - banker->lent;
  for (int64_t before = -1; before < available && available < banker->capacity;) {
    before = available;
    LIST_FOREACH (account, &banker->accounts, all)
      if (!account->could_finish && account->claim - account->held <= available) {
        account->could_finish = true;
        available += account->held;
      }
  }
  return available == banker->capacity;
}

static bool try_to_lend(struct banker *banker, const struct loan *loan) {
  banker_repay(banker, loan->account, -loan->bytes);
  if (is_safe(banker))
    return true;
  banker_repay(banker, loan->account, loan->bytes);
  return false;
}

/* A job that holds something is never kept waiting for fairness' sake: its end frees the others. */
void banker_advance(struct banker *banker) {
  for (struct loan *loan = TAILQ_FIRST(&banker->queue), *next = NULL; loan; loan = next) {
    next = TAILQ_NEXT(loan, in_queue);
    struct loan *first = TAILQ_FIRST(&banker->queue);
    bool is_newcomer = !loan->account->held;
    if ((is_newcomer && loan != first && first->passes >= MOST_NEWCOMERS) ||
        !try_to_lend(banker, loan))
      continue;
    for (; is_newcomer && first != loan; first = TAILQ_NEXT(first, in_queue))
      first->passes++;
    banker_withdraw(banker, loan);
    banker->grant(loan);
  }
}
