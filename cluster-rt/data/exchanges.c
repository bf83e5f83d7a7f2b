#include "data/exchanges.h"

#include "data/json.h"
#include "support/memory.h"

#include <stdlib.h>

enum { FORMAT_VERSION = 1, MOST_DELIVERIES = 1 << 17 };
enum phase_of_plan { BEFORE_THE_KERNEL, AFTER_THE_KERNEL, PHASES };

/* Plans that differ only in what ranks hold often make the same traffic, and share one of these. */
struct kept {
  json_t *description;
  int64_t runs;
};

static struct {
  struct kept *kept; /* in order of first use */
  size_t count, capacity, deliveries;
  json_t *numbers;                            /* from 1, by the text of the description */
  int64_t of_plan[PLANNER_MAX_PLANS][PHASES]; /* a number, 0 for no traffic, or -1 if not kept */
  int64_t runs_left_out;
} exchanges;

static json_t *new_message(const struct launch *launch, int slot, int from, int64_t bytes) {
  int64_t array = 0;
  while (array + 1 < launch->kernel->array_count && launch->bindings[array].slot != slot)
    array++;
  return json_pack("{s:i, s:[], s:I, s:o}", "from", from, "to", "bytes", (json_int_t)bytes, "array",
                   text_json(launch->kernel->arrays[array].name));
}

/* A parcel's first transfer is from its source. */
static json_t *list_fetches(const struct launch *launch, const struct plan *plan) {
  json_t *messages = json_array(), **of_parcel = allocate(plan->parcel_count, sizeof *of_parcel);
  for (const struct transfer *transfer = plan->transfers;
       transfer < plan->transfers + plan->transfer_count; transfer++) {
    json_t **message = &of_parcel[transfer->parcel];
    if (!*message)
      *message =
          new_message(launch, transfer->slot, transfer->from, ranges_bytes(&transfer->bytes));
    json_array_append_new(json_object_get(*message, "to"), json_integer(transfer->to));
  }
  for (int parcel = 0; parcel < plan->parcel_count; parcel++)
    json_array_append_new(messages, of_parcel[parcel]);
  free(of_parcel);
  return messages;
}

static json_t *list_merges(const struct launch *launch, const struct plan *plan) {
  json_t *messages = json_array();
  for (size_t i = 0; i < plan->merges.count; i++) {
    const struct contest *contest = &plan->merges.items[i].contest;
    for (int place = 1; place < contest->rank_count; place++) {
      json_t *message = new_message(launch, plan->merges.items[i].slot, contest->ranks[place],
                                    ranges_bytes(&contest->bytes));
      json_array_append_new(json_object_get(message, "to"),
                            json_integer(contest_parent(contest, place)));
      json_array_append_new(messages, message);
    }
  }
  return messages;
}

/* Takes the description over, and returns its number. */
static int64_t keep(json_t *description, size_t deliveries) {
  if (!exchanges.numbers)
    exchanges.numbers = json_object();
  char *text = json_dumps(description, JSON_COMPACT);
  int64_t number = json_integer_value(json_object_get(exchanges.numbers, text));
  if (!number && exchanges.deliveries + deliveries <= MOST_DELIVERIES) {
    exchanges.kept =
        reserve(exchanges.kept, &exchanges.capacity, exchanges.count + 1, sizeof *exchanges.kept);
    exchanges.kept[exchanges.count++] = (struct kept){json_incref(description), 0};
    exchanges.deliveries += deliveries;
    number = (int64_t)exchanges.count;
    json_object_set_new(exchanges.numbers, text, json_integer(number));
  }
  free(text);
  json_decref(description);
  return number ? number : -1;
}

static int64_t describe(const struct launch *launch, const struct plan *plan,
                        enum phase_of_plan phase) {
  static const char *const manners[] = {"at once", "steps", "broadcast", "all to all"};
  bool fetches = phase == BEFORE_THE_KERNEL;
  size_t deliveries = fetches ? plan->transfer_count : 0;
  for (size_t i = 0; !fetches && i < plan->merges.count; i++)
    deliveries += plan->merges.items[i].contest.rank_count - 1;
  if (!deliveries || deliveries > MOST_DELIVERIES)
    return deliveries ? -1 : 0;
  const struct acc_site *site = &launch->kernel->site;
  return keep(json_pack("{s:o, s:I, s:s, s:s, s:o}", "file", text_json(site->file), "line",
                        (json_int_t)site->line, "kind", fetches ? "fetch" : "merge", "manner",
                        fetches ? manners[plan->manner] : "tree", "messages",
                        fetches ? list_fetches(launch, plan) : list_merges(launch, plan)),
              deliveries);
}

void exchanges_describe(const struct runtime *runtime, const struct launch *launch,
                        struct planned planned) {
  for (int phase = 0; runtime->ledger.detail == DETAIL_SPANS && phase < PHASES; phase++)
    exchanges.of_plan[planned.number][phase] = describe(launch, planned.plan, phase);
}

void exchanges_count(struct planned planned) {
  for (int phase = 0; phase < PHASES; phase++) {
    int64_t number = exchanges.of_plan[planned.number][phase];
    if (number > 0)
      exchanges.kept[number - 1].runs++;
    exchanges.runs_left_out += number < 0;
  }
}

json_t *exchanges_json(const struct runtime *runtime) {
  json_t *list = json_array();
  for (size_t i = 0; i < exchanges.count; i++)
    if (exchanges.kept[i].runs) {
      json_t *description = exchanges.kept[i].description;
      json_object_set_new(description, "runs", json_integer(exchanges.kept[i].runs));
      json_array_append(list, description);
    }
  return json_pack("{s:i, s:i, s:I, s:o}", "version", FORMAT_VERSION, "ranks",
                   runtime->link.rank_count, "runs_left_out", (json_int_t)exchanges.runs_left_out,
                   "exchanges", list);
}
