#include "data/ledger.h"

#include "support/clock.h"
#include "support/integers.h"
#include "support/memory.h"

#include <string.h>

static struct line *line_at(struct ledger *ledger, const struct acc_site *site) {
  struct line **bucket = &ledger->buckets[hash_word(0, site->line) % LEDGER_BUCKETS];
  for (struct line *line = *bucket; line; line = line->next)
    if (line->site.line == site->line && strcmp(line->site.file, site->file) == 0)
      return line;
  struct line *line = allocate(1, sizeof *line);
  *line = (struct line){.next = *bucket,
                        .site = {duplicate_text(site->file), site->line},
                        .number = (int64_t)ledger->count};
  ledger->lines =
      reserve(ledger->lines, &ledger->capacity, ledger->count + 1, sizeof *ledger->lines);
  return ledger->lines[ledger->count++] = *bucket = line;
}

void ledger_charge(struct ledger *ledger, const struct acc_site *site, enum call_kind kind,
                   struct costs before, struct costs after) {
  struct line *line = line_at(ledger, site);
  line->calls[kind]++;
  line->costs.nanoseconds += after.nanoseconds - before.nanoseconds;
  line->costs.to_device += after.to_device - before.to_device;
  line->costs.from_device += after.from_device - before.from_device;
  line->costs.between_ranks += after.between_ranks - before.between_ranks;
  if (ledger->detail != DETAIL_SPANS || ledger->span_count == MOST_SPANS)
    return;
  ledger->spans =
      reserve(ledger->spans, &ledger->span_capacity, ledger->span_count + 1, sizeof *ledger->spans);
  ledger->spans[ledger->span_count++] =
      (struct span){.subject = line->number,
                    .start = before.nanoseconds + calendar_offset(),
                    .length = after.nanoseconds - before.nanoseconds};
}

int64_t line_runs(const struct line *line) {
  int64_t runs = 0;
  for (int kind = 0; kind < CALL_ATTENDANT; kind++)
    runs = larger(runs, line->calls[kind]);
  return runs ? runs : line->calls[CALL_ATTENDANT];
}
