/* Builds the model: finds the program's functions, and follows main and whatever else may be
 * called. */
#include "base/text.h"
#include "model/messages.h"
#include "model/walker.h"

enum { MAX_STEPS = 4000000 };

static void read_file_scope(struct walker *walker) {
  struct phrase file = walker->source->outline->tokens;
  const struct token *begin = file.begin;
  for (const struct token *token = begin; token < file.end; token = token_skip(token)) {
    const struct token *next = token_skip(token);
    if (token_is(token, "(") && token[-1].is_name && token_is(next, "{")) {
      const struct function *twin = function_find(walker, token[-1].text);
      if (twin && twin->source == walker->source)
        walker->model->doubt = text_format("'%s' has two definitions", twin->name);
      PUSH(walker->functions, (struct function){.name = token[-1].text,
                                                .source = walker->source,
                                                .parameters = token_inside(token),
                                                .body = token_inside(next)});
      begin = token_skip(token = next);
    } else if (token_is(token, "; #")) {
      if (begin < token && !token_is(token - 1, ")"))
        follow_simple(walker, (struct phrase){begin, token});
      begin = next;
    }
  }
}

static void note_subscripts(struct walker *walker, struct phrase phrase) {
  for (const struct token *token = phrase.begin; token < phrase.end; token++)
    if (token->is_name && token_is(token + 1, "["))
      PUSH(walker->subscripted, token->text);
    else if (token->is_name && token_is(token + 1, ". ->") && !is_structure(walker, token))
      PUSH(walker->structures, token->text);
}

static void read_sources(struct walker *walker) {
  const struct program *program = walker->model->program;
  EACH (source, program->sources) {
    (*source)->outline = outline_of(program, *source);
    if (!(*source)->outline->is_balanced)
      walker->model->doubt = text_format("the brackets of %s do not pair up", (*source)->name);
    note_subscripts(walker, (*source)->outline->tokens);
  }
  EACH (statement, program->statements)
    if ((*statement)->directive)
      note_subscripts(walker,
                      phrase_of(NULL, span_text((*statement)->source, (*statement)->pragma)));
  EACH (source, program->sources) {
    walker->source = *source;
    read_file_scope(walker);
  }
}

static bool has_run(const struct program *program, const struct function *function) {
  EACH (site, program->sites)
    if ((*site)->ran && (*site)->side == HOST && text_is((*site)->function, function->name))
      return true;
  return false;
}

static void find_strays(struct walker *walker) {
  EACH (source, walker->model->program->sources) {
    struct phrase file = (*source)->outline->tokens;
    walker->source = *source;
    int depth = 0;
    for (const struct token *token = file.begin; token < file.end; token++) {
      depth += token_is(token, "{") - token_is(token, "}");
      struct function *function = token->is_name ? function_find(walker, token->text) : NULL;
      if (function && token_is(token + 1, "("))
        function->is_called |= depth > 0;
      else if (function && !token_is(token - 1, ". ->") && token_is(token + 1, ", ) ; } :"))
        function->is_stray = true;
    }
  }
  EACH (function, walker->functions)
    function->is_stray |= !function->is_called && !text_is(function->name, "main") &&
                          has_run(walker->model->program, function);
}

/* Its callers are not known, so neither is what else they do with its arguments. */
static void follow_stray(struct walker *walker, struct function *function) {
  walker->source = function->source;
  walker->is_stray = frame_open(walker, FRAME_LOOP, function->body.begin)->is_stray = true;
  variables_forget(walker, function->body);
  function_follow(walker, function, (struct phrase){function->body.end, function->body.end},
                  &(symbols){0});
  walker->frame = NULL;
  walker->is_stray = false;
}

static bool is_counter(const struct symbol *symbol, const void *unused) {
  (void)unused;
  return symbol->frame && symbol->frame->counter == symbol;
}

static void mark_strides(const struct access *access) {
  for (const struct frame *loop = access->position.frame; loop; loop = loop->parent)
    for (int i = 0; loop->counter && i < access->section.rank; i++) {
      const struct formula *stride = formula_slope(access->section.extents[i].first, loop->counter);
      if (!formula_any(stride, is_counter, NULL))
        formula_mark_sizes(stride);
    }
}

struct model *model_build(const struct program *program) {
  struct model *model = pool_allocate(1, sizeof *model);
  model->program = program;
  struct walker walker = {.model = model, .steps = MAX_STEPS, .post = messages_begin()};
  variables_list_members(&walker);
  read_sources(&walker);
  find_strays(&walker);
  EACH (function, walker.functions)
    if (function->is_stray)
      follow_stray(&walker, function);
  struct function *start = function_find(&walker, "main");
  if (start)
    function_follow(&walker, start, (struct phrase){start->body.end, start->body.end},
                    &(symbols){0});
  variables_unite_members(&walker);
  messages_end(&walker);
  EACH (access, model->accesses)
    mark_strides(access);
  if (walker.steps <= 0)
    model->doubt = "the program has too many calls to follow";
  return model;
}
