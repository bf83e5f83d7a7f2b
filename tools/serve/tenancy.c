#include "tenancy.h"

#include "note.h"
#include "support/clock.h"
#include "support/memory.h"
#include "turns.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

/* A launch whose buffers are all resident asks nobody. Once they are to leave, a busy client still
 * gets a few such launches, or two clients would swap the device's memory at every one. */
enum { MOST_LATE_LAUNCHES = 64, MOST_DELAY = SECOND, IDLE_MILLISECONDS = 2 };
enum { USE_INTERVAL = 20 * MILLISECOND }; /* how exactly the server knows a buffer's last use */

static struct {
  struct executor *executor;
  int64_t *evictions; /* handles, which are still to go */
  size_t eviction_count, eviction_capacity;
  int64_t evicted_at, late_launches; /* since the first of those came */
  int64_t *used_at;                  /* by handle */
  size_t used_capacity;
  struct turns turns;
} tenancy = {.turns.file = TURN_DESCRIPTOR};

static void tell(enum note_kind kind, int64_t handle, int64_t bytes, const char *text) {
  struct note note = {kind, handle, bytes, ""};
  snprintf(note.text, sizeof note.text, "%s", text);
  while (send(NOTE_DESCRIPTOR, &note, sizeof note, MSG_NOSIGNAL) < 0)
    if (errno != EINTR)
      _exit(EXIT_FAILURE);
}

/* Takes in evictions until there are no more, or until an answer, for which it returns true. */
static bool listen_for(struct note *note) {
  for (;;) {
    ssize_t bytes = recv(NOTE_DESCRIPTOR, note, sizeof *note, MSG_DONTWAIT);
    if (bytes < 0 && (errno == EAGAIN || errno == EINTR))
      return false;
    if (bytes != sizeof *note)
      _exit(EXIT_FAILURE);
    if (note->kind != NOTE_EVICT)
      return true;
    if (!tenancy.eviction_count) {
      tenancy.evicted_at = nanoseconds();
      tenancy.late_launches = 0;
    }
    tenancy.evictions = reserve(tenancy.evictions, &tenancy.eviction_capacity,
                                tenancy.eviction_count + 1, sizeof *tenancy.evictions);
    tenancy.evictions[tenancy.eviction_count++] = note->handle;
  }
}

static void obey(void) {
  for (size_t i = 0; i < tenancy.eviction_count; i++)
    executor_spill(tenancy.executor, tenancy.evictions[i]);
  tenancy.eviction_count = 0;
}

/* An eviction that came before a grant is obeyed before it, since it may be of a buffer that went
 * on its own and that the grant brings back. */
static struct note await_answer(void) {
  struct note note;
  for (;;) {
    bool is_answered = listen_for(&note);
    obey();
    if (is_answered)
      return note;
    poll(&(struct pollfd){NOTE_DESCRIPTOR, POLLIN, 0}, 1, -1);
  }
}

void tenancy_attend(void) {
  listen_for(&(struct note){0});
  if (tenancy.eviction_count && (tenancy.late_launches >= MOST_LATE_LAUNCHES ||
                                 nanoseconds() - tenancy.evicted_at >= MOST_DELAY))
    obey();
}

void tenancy_answered(void) { turns_end_burst(&tenancy.turns); }

void tenancy_wait(int descriptor, short events) {
  struct pollfd watched[] = {{descriptor, events, 0}, {NOTE_DESCRIPTOR, POLLIN, 0}};
  while (!watched[0].revents) {
    bool is_awaited = tenancy.eviction_count || tenancy.turns.began_at;
    if (!poll(watched, 2, is_awaited ? IDLE_MILLISECONDS : -1)) {
      turns_abandon_burst(&tenancy.turns);
      obey();
    }
    if (watched[1].revents || tenancy.eviction_count)
      tenancy_attend();
  }
}

static char *hold(int64_t handle, int64_t size, const char *description) {
  tell(NOTE_HOLD, handle, size, description);
  struct note answer = await_answer();
  return answer.kind == NOTE_GRANT
             ? NULL
             : format_text("no memory left on the server for the %" PRId64 " bytes of %s: %s", size,
                           description, answer.text);
}

static char *explain_excess(const struct claim *claims, int count, int64_t total, int64_t budget) {
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  fprintf(out,
          "this launch needs %" PRId64 " bytes of device memory at once, and the server shares "
          "%" PRId64 ":",
          total, budget);
  for (int i = 0; i < count; i++)
    fprintf(out, "%s %" PRId64 " for %s", i ? "," : "", claims[i].bytes, claims[i].description);
  fputs("; use more ranks, or raise acc-serve's --memory", out);
  fclose(out);
  return text;
}

static void note_uses(const struct claim *claims, int count) {
  int64_t now = nanoseconds();
  for (int i = 0; i < count; i++) {
    int64_t handle = claims[i].handle;
    tenancy.used_at = reserve(tenancy.used_at, &tenancy.used_capacity, handle + 1, sizeof now);
    if (now - tenancy.used_at[handle] < USE_INTERVAL)
      continue;
    tenancy.used_at[handle] = now;
    tell(NOTE_USED, handle, 0, "");
  }
}

static struct landlord landlord;

static char *admit(const struct claim *claims, int count) {
  int64_t total = 0;
  bool is_resident = true;
  for (int i = 0; i < count; i++) {
    total += claims[i].bytes;
    is_resident &= claims[i].is_resident;
  }
  if (total > landlord.budget)
    return explain_excess(claims, count, total, landlord.budget);
  if (!is_resident) {
    for (int i = 0; i < count; i++)
      tell(NOTE_WANT, claims[i].handle, claims[i].bytes, "");
    tell(NOTE_ASK, 0, 0, "");
    turns_abandon_burst(&tenancy.turns);
    await_answer();
    return NULL;
  }
  note_uses(claims, count);
  /* Queued, late launches would outlast the delay. */
  if (tenancy.eviction_count) {
    executor_finish(tenancy.executor);
    tenancy.late_launches++;
  }
  turns_launch(&tenancy.turns);
  return NULL;
}

static void vacate(int64_t handle) { tell(NOTE_VACATE, handle, 0, ""); }
static void forget(int64_t handle) { tell(NOTE_FORGET, handle, 0, ""); }

struct executor *tenancy_start(int64_t budget, parcel_exchange *exchange) {
  landlord = (struct landlord){hold, admit, vacate, forget, budget};
  return tenancy.executor = executor_new(0, exchange, &landlord);
}
