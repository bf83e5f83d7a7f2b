#include "report.h"

#include "comm/cost.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>

static const char *const COLLECTIVES[] = {NULL, "broadcast", "all to all", "sum"};
static const char *const METHODS[] = {"trees", "shifts", "colouring", "matching"};

struct steps checked_schedule(const struct pattern *pattern) {
  struct steps steps = steps_schedule(pattern);
  char *fault = steps_verify(pattern, &steps);
  if (fault) {
    fprintf(stderr, "acc-comm: internal error: %s\n", fault);
    abort();
  }
  return steps;
}

struct step step_at(const struct steps *steps, int first, int rank_count) {
  const struct send *sends = steps->sends + first;
  struct step step = {sends, 0, stride_between(sends->from, sends->to, rank_count)};
  for (; first + step.count < steps->send_count && sends[step.count].step == sends->step;
       step.count++)
    if (stride_between(sends[step.count].from, sends[step.count].to, rank_count) != step.stride)
      step.stride = 0;
  if (step.stride > rank_count / 2)
    step.stride -= rank_count;
  return step;
}

/* To the picosecond, which hides the rounding of its sums. */
static double time_of(const struct document *document, const struct steps *steps) {
  return round(steps_time(&document->pattern, steps, document->network, NULL) * 1e3) / 1e3;
}

static double time_at_once(const struct document *document) {
  struct steps trees = steps_trees(&document->pattern);
  double time = time_of(document, &trees);
  free(trees.sends);
  return time;
}

json_t *report_summary(const struct document *document, const struct steps *steps) {
  const struct pattern *pattern = &document->pattern;
  return json_pack("{s:i, s:i, s:s, s:s?, s:{s:f, s:f}}", "version", FORMAT_VERSION, "lower_bound",
                   steps_lower_bound(pattern), "method", METHODS[steps->method], "collective",
                   COLLECTIVES[pattern_collective(pattern)], "nanoseconds", "in_steps",
                   time_of(document, steps), "at_once", time_at_once(document));
}

json_t *report_json(const struct document *document, const struct steps *steps) {
  json_t *report = report_summary(document, steps), *list = json_array();
  for (int step = 0; step < steps->count; step++)
    json_array_append_new(list, json_array());
  for (const struct send *send = steps->sends; send < steps->sends + steps->send_count; send++)
    json_array_append_new(
        json_array_get(list, send->step),
        json_pack("{s:i, s:i, s:i}", "message", send->message, "from", send->from, "to", send->to));
  json_object_set_new(report, "steps", list);
  return report;
}

bool report_read(const json_t *json, struct steps *steps, struct problem *problem) {
  const json_t *list = json_object_get(json, "steps");
  *steps = (struct steps){.count = (int)json_array_size(list)};
  if (!check_version(json, problem))
    return false;
  if (!json_is_array(list))
    return refuse(problem, "steps: expected a list");
  size_t capacity = 0;
  for (int step = 0; step < steps->count; step++) {
    const json_t *sends = json_array_get(list, step);
    if (!json_is_array(sends))
      return refuse(problem, "steps[%d]: expected a list", step);
    for (size_t i = 0; i < json_array_size(sends); i++) {
      json_int_t words[3];
      if (json_unpack(json_array_get(sends, i), "{s:I, s:I, s:I}", "message", &words[0], "from",
                      &words[1], "to", &words[2]) ||
          (uint64_t)(words[0] | words[1] | words[2]) > INT32_MAX)
        return refuse(problem, "steps[%d][%zu]: expected a message, and ranks from and to", step,
                      i);
      steps->sends = reserve(steps->sends, &capacity, steps->send_count + 1, sizeof *steps->sends);
      steps->sends[steps->send_count++] = (struct send){
          .step = step, .message = (int)words[0], .from = (int)words[1], .to = (int)words[2]};
    }
  }
  return true;
}

static const char *plural(int64_t count) { return count == 1 ? "" : "s"; }

static void put_step(struct step step, FILE *file) {
  enum { WIDTH = 76 };
  fprintf(file, step.stride ? "step %d, a shift by %+d:" : "step %d:", step.sends->step + 1,
          step.stride);
  for (int i = 0, column = WIDTH; i < step.count; i++) {
    const struct send *send = &step.sends[i];
    if (column >= WIDTH)
      column = fprintf(file, "\n");
    column += fprintf(file, "  %d -> %d (#%d)", send->from, send->to, send->message);
  }
  fputc('\n', file);
}

void report_text(const struct document *document, const struct steps *steps, FILE *file) {
  const struct pattern *pattern = &document->pattern;
  for (int first = 0; first < steps->send_count;) {
    struct step step = step_at(steps, first, pattern->rank_count);
    put_step(step, file);
    first += step.count;
  }
  fprintf(file, "%d step%s for %d message%s on %d rank%s; the lower bound is %d\n", steps->count,
          plural(steps->count), pattern->message_count, plural(pattern->message_count),
          pattern->rank_count, plural(pattern->rank_count), steps_lower_bound(pattern));
  fprintf(file, "modelled time: %.1f us in steps, %.1f us posted at once\n",
          time_of(document, steps) / 1e3, time_at_once(document) / 1e3);
  if (pattern_collective(pattern))
    fprintf(file, "this is one collective: %s\n", COLLECTIVES[pattern_collective(pattern)]);
}

/* A file's name may hold a terminal's control codes. */
static void put_text(const json_t *json, FILE *file) {
  for (const char *letter = json_string_value(json); letter && *letter; letter++)
    fputc((unsigned char)*letter < ' ' ? '?' : *letter, file);
}

static void put_arrays(const json_t *messages, FILE *file) {
  json_t *totals = json_object(), *total;
  for (size_t i = 0; i < json_array_size(messages); i++) {
    const json_t *message = json_array_get(messages, i);
    const char *array = json_string_value(json_object_get(message, "array"));
    double bytes = json_number_value(json_object_get(message, "bytes")) *
                   (double)json_array_size(json_object_get(message, "to"));
    json_object_set_new(totals, array,
                        json_real(bytes + json_real_value(json_object_get(totals, array))));
  }
  const char *array;
  json_object_foreach(totals, array, total) {
    json_t *name = json_string(array);
    fprintf(file, ", %.0f bytes of '", json_real_value(total));
    put_text(name, file);
    fputc('\'', file);
    json_decref(name);
  }
  json_decref(totals);
}

void report_exchanges(const json_t *trace, FILE *file) {
  const json_t *list = json_object_get(trace, "exchanges");
  for (size_t i = 0; i < json_array_size(list); i++) {
    const json_t *exchange = json_array_get(list, i);
    int64_t runs = json_integer_value(json_object_get(exchange, "runs"));
    fprintf(file, "%zu. ", i + 1);
    put_text(json_object_get(exchange, "file"), file);
    fprintf(file, ":%lld: ", json_integer_value(json_object_get(exchange, "line")));
    put_text(json_object_get(exchange, "kind"), file);
    put_arrays(json_object_get(json_object_get(exchange, "pattern"), "messages"), file);
    fputs(" (", file);
    put_text(json_object_get(exchange, "manner"), file);
    fprintf(file, "), %lld time%s\n", (long long)runs, plural(runs));
  }
  json_int_t left_out = json_integer_value(json_object_get(trace, "runs_left_out"));
  if (left_out)
    fprintf(file, "The trace had no room for %lld more.\n", left_out);
  else if (!json_array_size(list))
    fputs("The ranks of this run exchanged nothing.\n", file);
}
