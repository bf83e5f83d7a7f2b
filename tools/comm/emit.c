#include "emit.h"

#include "embed.h"
#include "parts.h"

#include <assert.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

EMBED(mpi_template, "targets/mpi.c.in");
EMBED(pvm_template, "targets/pvm.c.in");
EMBED(deliveries_template, "targets/deliveries.c.in");
EMBED(helpers_template, "targets/helpers.c.in");
EMBED(check_template, "targets/check.c.in");

static const struct target {
  const char *name, *template;
  bool has_modes, has_collectives;
} TARGETS[] = {{"mpi", mpi_template, true, true}, {"pvm", pvm_template, false, false}};

struct fact {
  const char *name;
  bool holds;
};

/* Whether the line starts with these words. If so, it passes them. */
static bool begins(const char **line, const char *words) {
  size_t length = strlen(words);
  if (strncmp(*line, words, length) != 0)
    return false;
  *line += length;
  return true;
}

static bool holds(const struct fact *facts, const char *name) {
  size_t length = strcspn(name, "\n");
  for (; facts->name; facts++)
    if (strlen(facts->name) == length && strncmp(facts->name, name, length) == 0)
      return facts->holds;
  assert(!"a template asks for an unknown fact");
  return false;
}

static void expand(const struct generator *generator, const struct fact *facts, const char *line);

static void put_part(const struct generator *generator, const struct fact *facts,
                     const char *name) {
  if (begins(&name, "constants\n"))
    put_constants(generator);
  else if (begins(&name, "steps\n"))
    put_steps(generator);
  else if (begins(&name, "rows\n"))
    put_delivery_rows(generator);
  else if (begins(&name, "deliveries\n"))
    expand(generator, facts, deliveries_template);
  else if (begins(&name, "helpers\n"))
    expand(generator, facts, helpers_template);
  else if (begins(&name, "check\n"))
    expand(generator, facts, check_template);
  else
    assert(!"a template asks for an unknown part");
}

static void expand(const struct generator *generator, const struct fact *facts, const char *line) {
  unsigned dropping = 0; /* a bit for each open @if, the innermost lowest */
  for (const char *end; (end = strchr(line, '\n')); line = end + 1)
    if (begins(&line, "@if "))
      dropping = dropping << 1 | !holds(facts, line);
    else if (begins(&line, "@else"))
      dropping ^= 1;
    else if (begins(&line, "@end"))
      dropping >>= 1;
    else if (!dropping && begins(&line, "@put "))
      put_part(generator, facts, line);
    else if (!dropping)
      fwrite(line, 1, end + 1 - line, generator->file);
}

/* The library takes one buffer for each direction, and offsets that fit in an int. */
static bool suits_all_to_all(const struct generator *generator) {
  const struct buffer_layout *layout = &generator->layout;
  for (int i = 0; i < generator->pattern->message_count; i++)
    if (layout->sources[i].buffer != 0 || layout->targets[i].buffer != 1)
      return false;
  return layout->sizes[0] <= INT_MAX && layout->sizes[1] <= INT_MAX;
}

static bool suits_sum(const struct generator *generator) {
  const struct spot *targets = generator->layout.targets;
  for (int i = 1; i < generator->pattern->message_count; i++)
    if (targets[i].buffer != targets[0].buffer)
      return false;
  return true;
}

static enum collective usable_collective(const struct generator *generator) {
  enum collective collective = pattern_collective(generator->pattern);
  bool suits = collective == COLLECTIVE_ALL_TO_ALL ? suits_all_to_all(generator)
               : collective == COLLECTIVE_SUM      ? suits_sum(generator)
                                                   : true;
  return suits ? collective : COLLECTIVE_NONE;
}

static void expand_target(const struct generator *generator, const struct target *target,
                          struct emit_options options) {
  const struct pattern *pattern = generator->pattern;
  const struct steps *steps = generator->steps;
  enum collective collective = target->has_collectives && !options.in_steps && !options.synchronous
                                   ? usable_collective(generator)
                                   : COLLECTIVE_NONE;
  bool forwards = false, sums = false, in_steps = !collective && steps->count;
  for (int i = 0; i < steps->send_count; i++) {
    forwards |= steps->sends[i].feeder != FROM_THE_SOURCE;
    sums |= pattern->messages[steps->sends[i].message].is_addend;
  }
  const struct fact facts[] = {
      {"nonblocking", options.nonblocking},
      {"synchronous", options.synchronous},
      {"steps", in_steps},
      {"forwards", forwards},
      {"idle ranks", in_steps && steps->send_count < (int64_t)steps->count * pattern->rank_count},
      {"addends", in_steps && sums},
      {"collective", collective},
      {"broadcast", collective == COLLECTIVE_BROADCAST},
      {"all to all", collective == COLLECTIVE_ALL_TO_ALL},
      {"sum", collective == COLLECTIVE_SUM},
      {"reads deliveries", collective || sums},
      {0}};
  expand(generator, facts, target->template);
}

bool emit(const struct document *document, const struct steps *steps, struct emit_options options,
          FILE *file, struct problem *problem) {
  const struct target *target = TARGETS, *end = TARGETS + sizeof TARGETS / sizeof *TARGETS;
  while (target < end && strcasecmp(target->name, options.target) != 0)
    target++;
  if (target == end)
    return refuse(problem, "the targets are mpi and pvm, not '%s'", options.target);
  if (!target->has_modes && (options.nonblocking || options.synchronous))
    return refuse(problem, "%s has no non-blocking or synchronous sends to choose", target->name);
  struct generator generator = {&document->pattern, steps, layout_make(document),
                                options.nonblocking, file};
  expand_target(&generator, target, options);
  layout_free(&generator.layout);
  return true;
}
