#include "hints/hint.h"

#include "base/text.h"
#include "input/fit.h"
#include "input/tokens.h"
#include "support/integers.h"

#include <inttypes.h>

static const struct interval none = {INT64_MAX, INT64_MIN};

static bool is_none(struct interval range) { return range.low > range.high; }

static void widen(struct interval *range, struct interval more) {
  *range = (struct interval){smaller(range->low, more.low), larger(range->high, more.high)};
}

/* One in_pattern on a construct, or one {partition}, may govern several kernels. */
static bool share_hint(const struct halo *a, const struct halo *b) {
  struct place one = a->kernel->place, other = b->kernel->place;
  return text_is(a->array, b->array) && a->dimension == b->dimension && a->writes == b->writes &&
         one.source == other.source && a->is_editable == b->is_editable &&
         (a->is_editable ? a->edit.begin == b->edit.begin : one.line == other.line);
}

static void join(hints *all, struct halo *halo) {
  EACH (hint, *all)
    if (share_hint((*hint)->model, halo)) {
      PUSH((*hint)->halos, halo);
      return;
    }
  struct hint *hint = pool_allocate(1, sizeof *hint);
  hint->model = halo;
  PUSH(hint->halos, halo);
  PUSH(*all, hint);
}

static struct interval given_ends(const struct halo *halo) {
  struct interval ends = none;
  EACH (offset, halo->given)
    widen(&ends, (struct interval){*offset, *offset});
  return ends;
}

static bool allows(const struct halo *halo, const struct known_offset *offset) {
  struct interval ends = given_ends(halo);
  bool is_listed = !halo->is_list;
  EACH (given, halo->given)
    is_listed |= *given == offset->sample;
  return offset->is_constant && is_listed && ends.low <= offset->sample &&
         offset->sample <= ends.high;
}

/* Whether the subscript in this position of the same loop ran in any recording. */
static bool ever_ran(const struct hint *hint, const struct halo *halo, size_t position) {
  EACH (other, hint->halos)
    if ((*other)->kernel->place.line == halo->kernel->place.line &&
        position < (*other)->gauges.count && (*other)->gauges.items[position].count)
      return true;
  return false;
}

static void inspect(struct hint *hint, const struct halo *halo) {
  hint->is_irregular |= halo->is_irregular;
  hint->has_gauges |= halo->gauges.count > 0;
  EACH (gauge, halo->gauges) {
    if (gauge->outside && !hint->outside)
      hint->outside = gauge;
    if (gauge->count && !hint->example)
      hint->example = gauge;
    if (!ever_ran(hint, halo, (size_t)(gauge - halo->gauges.items)))
      hint->unseen = gauge;
  }
  EACH (offset, halo->known) {
    hint->is_irregular |= !offset->is_constant;
    if (halo->given.count && !allows(halo, offset) && !hint->omitted)
      hint->omitted = offset;
  }
}

/* None if the subscripts that decide it did not run there. A hint is only ever widened for being
 * too narrow, since its author may know of inputs that the recordings lack. */
static struct interval needs_in(const struct hint *hint, const struct survey *survey) {
  struct interval observed = none, known = hint_is_narrow(hint) ? given_ends(hint->model) : none;
  EACH (halo, hint->halos) {
    EACH (gauge, (*halo)->gauges)
      if (gauge->count && (*halo)->kernel->survey == survey)
        widen(&observed, gauge->offsets);
    EACH (offset, (*halo)->known)
      if (offset->is_constant)
        widen(&known, (struct interval){offset->sample, offset->sample});
  }
  if (hint->example && is_none(observed))
    return none;
  widen(&observed, known);
  return observed;
}

static bool is_assigned(struct phrase code, const char *name) {
  for (const struct token *token = code.begin; token < code.end; token++)
    if ((text_is(token->text, name) &&
         token_is(token + 1, "= += -= *= /= %= <<= >>= &= |= ^= ++ --")) ||
        (token_is(token, "++ --") && text_is(token[1].text, name)))
      return true;
  return false;
}

/* An offset must be constant over the loop, so it cannot use what the construct changes. What
 * never changes comes first, and so beats an index that an earlier loop left at the same value. */
static struct statement with_steady_scope(const struct statement *construct) {
  struct statement steady = *construct;
  struct phrase code = phrase_of(NULL, span_text(construct->source, construct->span));
  steady.scope = (__typeof__(steady.scope)){0};
  EACH (variable, construct->scope)
    if ((*variable)->is_fixed || (*variable)->is_constant)
      PUSH(steady.scope, *variable);
  EACH (variable, construct->scope)
    if (!(*variable)->is_fixed && !(*variable)->is_constant &&
        !is_assigned(code, (*variable)->name))
      PUSH(steady.scope, *variable);
  return steady;
}

typedef LIST(struct sample) samples;

/* Null if nothing fits. */
static const char *fit_end(struct hint *hint, const struct statement *construct, samples ends) {
  if (!construct || !ends.count)
    return NULL;
  struct statement steady = with_steady_scope(construct);
  struct fit fit = fit_values(&steady, ends.items, ends.count);
  /* Too many variables happen to be 0 or 1 for that to raise a doubt. */
  if (!hint->doubt && (!fit.is_constant || magnitude(ends.items[0].value) > 1))
    hint->doubt = fit.doubt;
  return fit.text;
}

/* The grammar has few negative forms, so a low end may be fitted as a distance. */
static const char *fit_low_end(struct hint *hint, const struct statement *construct, samples ends) {
  const char *text = fit_end(hint, construct, ends);
  if (text)
    return text;
  EACH (end, ends)
    end->value = (int64_t)-(uint64_t)end->value;
  text = fit_end(hint, construct, ends);
  return text ? text_format("-(%s)", text) : NULL;
}

/* An offset such as -n, which analysis has worked out, lies beyond any constant. */
static void name_known_ends(struct hint *hint) {
  struct interval ends = hint->offsets;
  EACH (halo, hint->halos)
    EACH (offset, (*halo)->known) {
      hint->low = offset->sample < ends.low ? offset->text : hint->low;
      hint->high = offset->sample > ends.high ? offset->text : hint->high;
      widen(&ends, (struct interval){offset->sample, offset->sample});
    }
}

static void measure(const struct program *program, surveys all, struct hint *hint) {
  EACH (halo, hint->halos)
    inspect(hint, *halo);
  struct place loop = hint->model->kernel->place;
  const struct statement *construct = program_construct(program, loop.source, loop.line);
  samples lows = {0}, highs = {0};
  hint->offsets = none;
  EACH (survey, all) {
    struct interval needs = needs_in(hint, *survey);
    const struct visit *visit =
        recording_visit((*survey)->recording, (struct point){construct, STAGE_BEFORE});
    widen(&hint->offsets, needs);
    if (visit && hint->example && !is_none(needs)) {
      PUSH(lows, (struct sample){visit, NULL, needs.low});
      PUSH(highs, (struct sample){visit, NULL, needs.high});
    }
  }
  const char *low = fit_low_end(hint, construct, lows), *high = fit_end(hint, construct, highs);
  hint->fits = !hint->example || (low && high);
  hint->low = low ? low : text_format("%" PRId64, hint->offsets.low);
  hint->high = high ? high : text_format("%" PRId64, hint->offsets.high);
  if (!hint->example)
    name_known_ends(hint);
  EACH (halo, hint->halos) {
    struct interval needs = needs_in(hint, (*halo)->kernel->survey);
    if (!is_none(needs))
      (*halo)->assumed = (struct interval){low ? needs.low : hint->offsets.low,
                                           high ? needs.high : hint->offsets.high};
  }
}

hints hints_measure(const struct program *program, surveys all) {
  hints found = {0};
  EACH (survey, all)
    EACH (kernel, (*survey)->kernels)
      EACH (halo, (*kernel)->halos)
        join(&found, halo);
  EACH (hint, found)
    measure(program, all, *hint);
  return found;
}

const char *hint_bracket(const struct hint *hint) {
  return text_format("[%s:%s]", hint->low, hint->high);
}

const char *hint_clause(const struct hint *hint) {
  return text_format("in_pattern(%s%s)", hint->model->array, hint_bracket(hint));
}
