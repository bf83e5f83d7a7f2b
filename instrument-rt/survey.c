#include "survey.h"

#include "acccluster/survey.h"
#include "data/itinerary.h"
#include "support/integers.h"
#include "support/memory.h"

#include <jansson.h>
#include <string.h>

struct gauge {
  int64_t count, low, high;
  int64_t outside, example; /* how often the program's hint did not allow it, and the first case */
};

/* A copy, since a library may be unloaded before the run ends. */
struct surveyed {
  struct surveyed *next;
  int64_t number, gauge_count;
  char *json;
  struct gauge *gauges;
};

static struct surveyed *first, *last;
static const struct itinerary *itinerary;

void survey_start(void) { itinerary = itinerary_start(); }

void acccluster_v1_survey(struct acc_survey *survey) {
  if (!survey->state) {
    struct surveyed kernel = {NULL, last ? last->number + 1 : 0, survey->gauge_count,
                              duplicate_text(survey->json),
                              allocate(survey->gauge_count, sizeof(struct gauge))};
    survey->state = duplicate(&kernel, sizeof kernel);
    *(last ? &last->next : &first) = survey->state;
    last = survey->state;
  }
  itinerary_next_kernel(((struct surveyed *)survey->state)->number);
}

void acccluster_v1_gauge(struct acc_survey *survey, int64_t number, int64_t offset,
                         int64_t is_outside) {
  struct gauge *gauge = &((struct surveyed *)survey->state)->gauges[number];
  gauge->low = gauge->count ? smaller(gauge->low, offset) : offset;
  gauge->high = gauge->count ? larger(gauge->high, offset) : offset;
  gauge->count++;
  if (is_outside && !gauge->outside++)
    gauge->example = offset;
}

static json_t *kernel_json(const struct surveyed *kernel) {
  json_t *json = json_loads(kernel->json, 0, NULL), *gauges = json_array();
  for (const struct gauge *gauge = kernel->gauges; gauge < kernel->gauges + kernel->gauge_count;
       gauge++)
    json_array_append_new(gauges,
                          json_pack("[IIIII]", (json_int_t)gauge->count, (json_int_t)gauge->low,
                                    (json_int_t)gauge->high, (json_int_t)gauge->outside,
                                    (json_int_t)gauge->example));
  json_object_set_new(json, "gauges", gauges);
  return json;
}

/* Neighbouring indices are usually close, so their differences are short. */
static json_t *indices_json(const struct kept_indices *kept) {
  json_t *differences = json_array();
  uint64_t previous = 0;
  for (int64_t at = 0; at < range_bytes(kept->bytes); at += kept->element_bytes) {
    uint64_t value = 0;
    memcpy(&value, kept->elements + at, kept->element_bytes);
    json_array_append_new(differences, json_integer((json_int_t)(value - previous)));
    previous = value;
  }
  return json_pack("[IIo]", (json_int_t)kept->bytes.start, (json_int_t)kept->element_bytes,
                   differences);
}

char *survey_json(void) {
  json_t *kernels = json_array(), *events = json_array(), *indices = json_array();
  for (int i = 0; i < itinerary->index_count; i++)
    json_array_append_new(indices, indices_json(&itinerary->indices[i]));
  for (const struct surveyed *kernel = first; kernel; kernel = kernel->next)
    json_array_append_new(kernels, kernel_json(kernel));
  for (size_t i = 0; i < itinerary->events.count; i++)
    json_array_append_new(events, json_integer(itinerary->events.words[i]));
  json_t *all =
      json_pack("{s:i, s:o, s:o, s:o, s:I, s:I}", "version", 1, "indices", indices, "kernels",
                kernels, "events", events, "launches", (json_int_t)itinerary->launches,
                "kept_launches", (json_int_t)itinerary->kept_launches);
  char *text = json_dumps(all, JSON_COMPACT);
  json_decref(all);
  return text;
}
