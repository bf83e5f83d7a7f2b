/* The routines of openacc.h for async queues. */
#include "api/process.h"
#include "data/devices.h"
#include "data/queues.h"

#include <openacc.h>

_Static_assert((int)acc_async_noval == ACC_DEFAULT_QUEUE && (int)acc_async_sync == ACC_NO_QUEUE &&
                   (int)acc_async_default == QUEUE_INITIAL_DEFAULT,
               "a program passes these to directives too");

static const struct acc_site *on_device(const struct acc_site *site, int number) {
  devices_check_number(process_enter(site), site, number);
  process_leave();
  return site;
}

/* Null is all queues. */
static int test(const struct acc_site *site, const int *queue) {
  struct runtime *runtime = process_enter(site);
  bool is_complete = queue ? queue_is_complete(runtime, queue_resolve(runtime, site, *queue))
                           : queues_are_complete(runtime);
  process_leave();
  return is_complete;
}

int acc_async_test(int wait_arg) { return test(HERE, &wait_arg); }
int acc_async_test_device(int wait_arg, int dev_num) {
  return test(on_device(HERE, dev_num), &wait_arg);
}
int acc_async_test_all(void) { return test(HERE, NULL); }
int acc_async_test_all_device(int dev_num) { return test(on_device(HERE, dev_num), NULL); }

static void wait_one(const struct acc_site *site, int64_t queue, int waiter) {
  acccluster_v1_wait(site, 1, &queue, waiter);
}

static void wait_all(const struct acc_site *site, int waiter) {
  acccluster_v1_wait(site, -1, NULL, waiter);
}

void acc_wait(int wait_arg) { wait_one(HERE, wait_arg, acc_async_sync); }
void acc_async_wait(int wait_arg) { wait_one(HERE, wait_arg, acc_async_sync); }
void acc_wait_device(int wait_arg, int dev_num) {
  wait_one(on_device(HERE, dev_num), wait_arg, acc_async_sync);
}
void acc_wait_async(int wait_arg, int async_arg) { wait_one(HERE, wait_arg, async_arg); }
void acc_wait_device_async(int wait_arg, int async_arg, int dev_num) {
  wait_one(on_device(HERE, dev_num), wait_arg, async_arg);
}
void acc_wait_all(void) { wait_all(HERE, acc_async_sync); }
void acc_async_wait_all(void) { wait_all(HERE, acc_async_sync); }
void acc_wait_all_device(int dev_num) { wait_all(on_device(HERE, dev_num), acc_async_sync); }
void acc_wait_all_async(int async_arg) { wait_all(HERE, async_arg); }
void acc_wait_all_device_async(int async_arg, int dev_num) {
  wait_all(on_device(HERE, dev_num), async_arg);
}

/* Work completes in order, so the queue with the earliest ticket is the first to be empty. */
static int wait_any(const struct acc_site *site, int count, const int *queues) {
  struct runtime *runtime = process_enter(site);
  int first = -1;
  uint64_t earliest = UINT64_MAX;
  for (int i = 0; i < count; i++) {
    if (queues[i] == acc_async_sync)
      continue;
    uint64_t ticket = queue_ticket(runtime, queue_resolve(runtime, site, queues[i]));
    first = ticket < earliest ? i : first;
    earliest = ticket < earliest ? ticket : earliest;
  }
  if (first >= 0)
    queue_wait(runtime, queue_resolve(runtime, site, queues[first]), ACC_NO_QUEUE);
  process_leave();
  return first;
}

int acc_wait_any(int count, int wait_arg[]) { return wait_any(HERE, count, wait_arg); }
int acc_wait_any_device(int count, int wait_arg[], int dev_num) {
  return wait_any(on_device(HERE, dev_num), count, wait_arg);
}

int acc_get_default_async(void) {
  int queue = (int)process_enter(HERE)->queues.default_queue;
  process_leave();
  return queue;
}

void acc_set_default_async(int async_arg) { acccluster_v1_set_default_queue(HERE, async_arg); }
