/* The link of an instrumented program. It runs each command at once, whatever its queue. */
#include "executor.h"

#include "guard.h"
#include "kernels.h"
#include "lifetime.h"
#include "link/launcher.h"
#include "support/integers.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct store {
  char *allocation, *bytes;
};

static struct store *stores;
static size_t store_capacity;

char *executor_memory(const struct block *block) {
  struct store *store = &stores[block->number];
  char *aligned = store->allocation + modulo(block->layout->misalignment, WINDOW_ALIGNMENT);
  if (store->bytes != aligned)
    store->bytes = memmove(aligned, store->bytes, block->layout->size);
  return store->bytes;
}

static void describe(struct device_report *report) {
  int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  *report = (struct device_report){
      "instrumented host",   "acccluster",          "instrument-rt", DEVICE_CPU,
      .memory_bytes = bytes, .buffer_bytes = bytes, .count = 1};
}

static void create(struct reader *reader) {
  int64_t number = reader_word(reader), size = reader_word(reader);
  stores = reserve(stores, &store_capacity, number + 1, sizeof *stores);
  stores[number].bytes = stores[number].allocation =
      allocate(size + WINDOW_ALIGNMENT + sizeof(uint64_t), 1);
}

static void copy(struct reader *reader, const char *payload, char *reply, enum command_kind kind) {
  char *bytes = stores[reader_word(reader)].bytes;
  struct ranges set = reader_ranges(reader);
  for (int64_t i = 0, done = 0; i < (int64_t)set.count; done += range_bytes(set.items[i++])) {
    struct range range = set.items[i];
    if (kind == COMMAND_WRITE)
      memcpy(bytes + range.start, payload + done, range_bytes(range));
    else if (kind == COMMAND_READ)
      memcpy(reply + done, bytes + range.start, range_bytes(range));
    else
      memset(bytes + range.start, 0, range_bytes(range));
  }
}

/* A lone rank's window is the whole block, and the observer is told of each launch, so commands
 * about windows, kernels and plans say nothing new. Those about time get zeros. */
static bool run_command(int rank, const struct command *command, const void *payload, void *reply) {
  (void)rank;
  struct command_header header = command_header(command);
  struct reader reader = command_operands(command);
  switch (header.kind) {
  case COMMAND_OPEN:
  case COMMAND_DESCRIBE:
    describe(reply);
    break;
  case COMMAND_CREATE:
    create(&reader);
    break;
  case COMMAND_DESTROY:
    free(stores[reader_word(&reader)].allocation);
    break;
  case COMMAND_WRITE:
  case COMMAND_READ:
  case COMMAND_ZERO:
    copy(&reader, payload, reply, header.kind);
    break;
  case COMMAND_RUN:
    kernels_run(header.reply_bytes ? reply : NULL);
    break;
  default:
    if (header.reply_bytes)
      memset(reply, 0, header.reply_bytes);
  }
  return true;
}

static uint64_t then(link_action *action, void *context) {
  if (action)
    action(context);
  return 0;
}

static bool has_passed(uint64_t ticket) { return ticket == 0; }

static void set_background(bool wanted) { (void)wanted; }

/* Only an error stops the link in the middle of a call. */
static void stop(void) {
  if (guard_is_inside())
    lifetime_end_with_error();
}

struct link link_start(void) {
  if (launcher_has_other_ranks() && !program_starts_mpi()) {
    if (launcher_rank())
      _exit(EXIT_SUCCESS);
    fputs("acccluster: note: an instrumented program runs on one rank; acc-advise --ranks N "
          "predicts the traffic of more\n",
          stderr);
    launcher_hide();
  }
  return (struct link){.rank_count = 1,
                       .send = run_command,
                       .then = then,
                       .has_reached = has_passed,
                       .wait_for = has_passed,
                       .set_background = set_background,
                       .stop = stop};
}
