/* Follows a function's statements: its declarations, loops, branches, jumps and directives. */
#include "base/text.h"
#include "model/messages.h"
#include "model/walker.h"

static const struct token *follow(struct walker *walker, struct phrase rest);

struct position position_next(struct walker *walker) {
  /* The gaps leave room for the directives that advice puts in. */
  return (struct position){walker->frame, walker->order += 16};
}

struct frame *frame_open(struct walker *walker, enum frame_kind kind, const struct token *token) {
  struct frame frame = {.kind = kind,
                        .parent = walker->frame,
                        .depth = walker->frame ? walker->frame->depth + 1 : 1,
                        .place = place_at(walker->source, token->offset)};
  return walker->frame = pool_copy(&frame, sizeof frame);
}

static bool add_guard(const struct symbol *symbol, const void *frame) {
  PUSH(((struct frame *)frame)->guards, (struct symbol *)symbol);
  return false;
}

void frame_guard(struct walker *walker, struct phrase condition) {
  for (const struct token *token = condition.begin; token < condition.end;) {
    const struct token *end = token + 1;
    while (token->is_name && token_is(end, ". ->"))
      end += 2;
    if (token->is_name && !token_is(end, "[ ("))
      formula_any(variable_value(walker, (struct phrase){token, end}), add_guard, walker->frame);
    token = token_is(token, "[") ? token_skip(token) : end;
  }
}

void frame_close(struct walker *walker, struct phrase code) {
  walker->frame = walker->frame->parent;
  variables_forget(walker, code);
}

static const struct token *after_head(const struct token *keyword) {
  return token_skip(keyword + 1);
}

static const struct statement *statement_at(const struct walker *walker,
                                            const struct token *token) {
  EACH (entry, walker->model->program->statements)
    if ((*entry)->span.begin == token->offset && (*entry)->source == walker->source &&
        !!(*entry)->directive == token_is(token, "#"))
      return *entry;
  return NULL;
}

static bool has_body(const struct statement *directive) {
  return directive &&
         !text_among(directive->directive, "update wait init shutdown set declare "
                                           "routine cache") &&
         !text_is(directive->directive, "enter data") &&
         !text_is(directive->directive, "exit data");
}

static const struct token *statement_end(const struct walker *walker, struct phrase rest) {
  const struct token *first = rest.begin;
  if (first >= rest.end)
    return rest.end;
  if (token_is(first, "{"))
    return token_skip(first);
  if (token_is(first, "#") && !has_body(statement_at(walker, first)))
    return first + 1;
  if (token_is(first, "# do")) {
    rest.begin = statement_end(walker, (struct phrase){first + 1, rest.end});
    return token_is(first, "#") ? rest.begin : phrase_find(rest, ";") + 1;
  }
  if (!token_is(first, "if for while switch"))
    return phrase_find(rest, ";") + 1;
  const struct token *end = statement_end(walker, (struct phrase){after_head(first), rest.end});
  bool has_else = token_is(first, "if") && end < rest.end && token_is(end, "else");
  return has_else ? statement_end(walker, (struct phrase){end + 1, rest.end}) : end;
}

void follow_simple(struct walker *walker, struct phrase statement) {
  if (!is_declaration(statement)) {
    scan_for_effects(walker, statement);
    return;
  }
  const struct token *type = statement.begin;
  for (struct phrase part; !token_is(type, "typedef") && phrase_next(&statement, &part);) {
    const struct token *sign = phrase_find(part, "=");
    struct slot *slot = variable_declare(walker, type, (struct phrase){part.begin, sign});
    if (slot && walker->frame)
      PUSH(walker->locals, slot);
    if (slot)
      messages_note_declarator(walker, slot, part);
    if (!slot || sign == part.end)
      continue;
    struct phrase initial = {sign + 1, part.end};
    const struct formula *value =
        slot->anchor->frame && !sign->is_optional ? variable_value(walker, initial) : NULL;
    symbols pointers = {0};
    scan(walker, initial, &pointers);
    variable_set(walker, slot, value, &pointers);
    const struct formula *offset;
    struct symbol *array = pointer_base(slot->value, &offset);
    if (array && phrase_find((struct phrase){part.begin, sign}, "[") < sign &&
        (token_is(initial.begin, "{") || initial.begin->text[0] == '"') && walker->frame)
      add_access(walker, sign, (struct access){.base = array, .writes = true});
    /* A structure's initialiser does not say here which member gets which pointer. */
    if (token_is(initial.begin, "{") && slot->kind == SYMBOL_OTHER)
      EACH (pointer, pointers)
        if ((*pointer)->kind == SYMBOL_POINTER)
          symbol_class(*pointer)->doubt = text_format("'%s' holds its address", slot->name);
  }
}

static const struct formula *read_step(struct walker *walker, struct phrase step, const char *name,
                                       bool *descends) {
  const struct token *sign = phrase_find(step, "++ -- += -=");
  if (sign == step.end || !text_is(step.begin[sign == step.begin].text, name))
    return NULL;
  *descends = sign->text[0] == '-';
  if (token_is(sign, "++ --"))
    return step.end - step.begin == 2 ? formula_constant(1) : NULL;
  const struct formula *size = variable_value(walker, (struct phrase){sign + 1, step.end});
  return formula_sign(size) > 0 ? size : NULL;
}

static const struct formula *read_limit(struct walker *walker, struct phrase test,
                                        struct symbol *counter, bool descends) {
  const struct token *sign = phrase_find(test, descends ? "> >=" : "< <=");
  if (sign == test.end)
    return NULL;
  const struct formula *excess =
      formula_subtract(variable_value(walker, (struct phrase){test.begin, sign}),
                       variable_value(walker, (struct phrase){sign + 1, test.end}));
  const struct formula *limit = formula_subtract(formula_symbol(counter), excess);
  if (formula_uses(limit, counter))
    return NULL;
  return formula_plus(limit, token_is(sign, "<=") - token_is(sign, ">="));
}

static bool is_set_in(const struct symbol *symbol, const void *frame) {
  return symbol->frame == frame;
}

/* `parts` are the three of the loop's head, and then its body. */
static void find_counter(struct walker *walker, const struct phrase parts[4], struct slot *slot,
                         const struct formula *first) {
  struct frame *loop = walker->frame;
  struct symbol *counter = formula_as_symbol(slot->value);
  if (!first || !counter || counter->frame != loop || slot->kind == SYMBOL_POINTER ||
      variable_changes(parts[3], slot->name))
    return;
  struct phrase test = {parts[1].begin, phrase_find(parts[1], "&&")};
  loop->step = read_step(walker, parts[2], slot->name, &loop->descends);
  loop->limit = read_limit(walker, test, counter, loop->descends);
  if (!loop->step || !loop->limit || formula_any(loop->step, is_set_in, loop) ||
      formula_any(loop->limit, is_set_in, loop) || phrase_find(parts[1], "|| ?") < parts[1].end)
    return;
  loop->counter = counter;
  loop->first = first;
  for (const struct token *token = test.end; token-- > test.begin;)
    if (token->is_name && !token_is_integer_type(token) && !text_is(token->text, slot->name))
      loop->limit_name = token->text;
  loop->is_cut = test.end < parts[1].end;
  frame_guard(walker, (struct phrase){test.end, parts[1].end});
}

static void follow_loop(struct walker *walker, struct phrase whole, struct moment *moment) {
  const struct token *keyword = whole.begin;
  struct phrase none = {keyword, keyword}, head = token_inside(keyword + 1);
  struct phrase parts[4] = {none, head, none, {after_head(keyword), whole.end}};
  if (token_is(keyword, "do")) {
    parts[3] = (struct phrase){keyword + 1,
                               statement_end(walker, (struct phrase){keyword + 1, whole.end})};
    parts[1] = none, parts[2] = token_inside(parts[3].end + 1);
  }
  for (int i = 0; i < 3 && token_is(keyword, "for"); head.begin = parts[i++].end + 1)
    parts[i] = (struct phrase){head.begin, phrase_find(head, ";")};
  size_t locals = walker->locals.count;
  const struct token *sign = phrase_find(parts[0], "=");
  const struct formula *first =
      sign < parts[0].end
          ? variable_value(walker, (struct phrase){sign + 1, phrase_find(parts[0], ",")})
          : NULL;
  follow_simple(walker, parts[0]);
  struct frame *breakable = walker->breakable;
  walker->breakable = frame_open(walker, FRAME_LOOP, keyword);
  if (moment)
    moment->body = walker->frame;
  struct phrase repeated = {parts[0].end, whole.end};
  variables_forget(walker, repeated);
  if (first)
    find_counter(walker, parts, variable_find(walker, sign[-1].text), first);
  /* The test also runs once after the last iteration, outside the counter's range. */
  size_t accesses = walker->model->accesses.count;
  scan_for_effects(walker, parts[1]);
  for (; accesses < walker->model->accesses.count; accesses++)
    walker->model->accesses.items[accesses].section.rank *= !walker->frame->counter;
  follow(walker, parts[3]);
  scan_for_effects(walker, parts[2]);
  walker->breakable = breakable;
  frame_close(walker, repeated);
  walker->locals.count = locals;
}

static bool same_write(const struct access *a, const struct access *b) {
  bool same = a->is_certain && b->is_certain && a->base == b->base && a->section.rank &&
              a->section.rank == b->section.rank;
  for (int i = 0; same && i < a->section.rank; i++)
    same = formula_equal(a->section.extents[i].first, b->section.extents[i].first) &&
           formula_equal(a->section.extents[i].end, b->section.extents[i].end);
  return same;
}

/* What both arms of an `if` write is written whichever is taken. */
static void join_writes(struct walker *walker, size_t first, struct frame *const arms[2]) {
  for (size_t i = first, count = walker->model->accesses.count; i < count; i++)
    for (size_t j = i + 1; j < count; j++) {
      struct access a = walker->model->accesses.items[i], b = walker->model->accesses.items[j];
      if (a.position.frame != arms[0] || b.position.frame != arms[1] || !same_write(&a, &b))
        continue;
      a.reads = false;
      a.position = position_next(walker);
      PUSH(walker->model->accesses, a);
      break;
    }
}

static void follow_branch(struct walker *walker, struct phrase whole) {
  struct phrase condition = token_inside(whole.begin + 1);
  struct frame *arms[2] = {0}, *breakable = walker->breakable;
  scan_for_effects(walker, condition);
  size_t first = walker->model->accesses.count;
  const struct token *begin = after_head(whole.begin);
  for (int i = 0; i < 2 && begin < whole.end; i++) {
    arms[i] = frame_open(walker, FRAME_BRANCH, whole.begin);
    frame_guard(walker, condition);
    if (token_is(whole.begin, "switch")) {
      walker->breakable = arms[i];
      arms[i]->is_tangled = true;
    }
    const struct token *end = follow(walker, (struct phrase){begin, whole.end});
    frame_close(walker, (struct phrase){begin, end});
    begin = end + 1;
  }
  walker->breakable = breakable;
  if (arms[1] && !arms[0]->is_cut && !arms[1]->is_cut)
    join_writes(walker, first, arms);
}

static void follow_jump(struct walker *walker, struct phrase whole) {
  const struct token *keyword = whole.begin;
  if (token_is(keyword, "return"))
    scan(walker, (struct phrase){keyword + 1, whole.end - 1}, walker->returned);
  symbols guards = {0};
  for (struct frame *frame = walker->frame; frame; frame = frame->parent) {
    size_t own = frame->guards.count;
    EACH (guard, guards)
      PUSH(frame->guards, *guard);
    for (size_t i = 0; i < own; i++)
      PUSH(guards, frame->guards.items[i]);
    frame->is_cut |= frame != walker->frame || frame->kind != FRAME_CALL;
    frame->is_tangled |= frame->kind == FRAME_CALL && token_is(keyword, "goto");
    if (frame->kind == FRAME_CALL || (token_is(keyword, "break") && frame == walker->breakable) ||
        (token_is(keyword, "continue") && frame->kind == FRAME_LOOP))
      break;
  }
}

/* Any value may arrive at a label. One that is jumped back to makes a loop that has no frame. */
static const struct token *follow_label(struct walker *walker, struct phrase rest) {
  for (size_t i = walker->first_local; i < walker->locals.count; i++)
    if (!token_is(rest.begin, "case default"))
      variable_set(walker, walker->locals.items[i], NULL, NULL);
  for (const struct token *token = rest.begin; token < rest.end; token++)
    if (token_is(token, "goto") && text_is(token[1].text, rest.begin->text))
      walker->model->doubt = text_format("'goto %s' makes a loop", rest.begin->text);
  return phrase_find(rest, ":") + 1;
}

static struct phrase source_phrase(const struct walker *walker, const char *text) {
  return phrase_of(walker->source->outline, text);
}

static void scan_clause(struct walker *walker, const struct clause *clause, size_t offset) {
  struct phrase phrase = source_phrase(walker, span_text(walker->source, clause->span));
  for (const struct token *token = phrase.begin; token < phrase.end; token++)
    ((struct token *)token)->offset = offset;
  bool is_special = text_among(clause->name, "private firstprivate reduction use_device deviceptr "
                                             "device_resident link attach detach no_create");
  if (!is_special && !clause->items.count && token_is(phrase.begin + 1, "("))
    scan_for_effects(walker, token_inside(phrase.begin + 1));
  for (const struct token *token = phrase.begin + 1; token < phrase.end; token++) {
    if (token_is(token, "[") && token->partner) {
      scan_for_effects(walker, token_inside(token));
      token = token->partner;
    } else if (is_special && token->is_name && !token_is(token - 1, ". ->")) {
      const struct token *end = phrase_find((struct phrase){token, phrase.end}, "[ , ) :");
      const struct formula *offset;
      struct symbol *base =
          pointer_base(variable_value(walker, (struct phrase){token, end}), &offset);
      if (base)
        symbol_class(base)->doubt = text_format("it is in a '%s' clause", clause->name);
    }
  }
}

static void follow_directive(struct walker *walker, struct phrase whole,
                             const struct statement *directive, const struct moment *moment) {
  const struct moment *construct = walker->construct;
  if (!directive)
    return;
  EACH (clause, directive->clauses)
    scan_clause(walker, *clause, whole.begin->offset);
  if (directive->is_compute && moment)
    walker->construct = moment;
  if (has_body(directive))
    follow(walker, (struct phrase){whole.begin + 1, whole.end});
  walker->construct = construct;
}

static struct moment *moment_open(struct walker *walker, const struct statement *statement) {
  if (!statement || walker->construct || (walker->moment && walker->moment->statement == statement))
    return NULL;
  struct moment *moment = pool_allocate(1, sizeof *moment);
  *moment = (struct moment){statement, walker->moment, .before = position_next(walker)};
  EACH (variable, statement->scope) {
    const char *name = (*variable)->name;
    PUSH(moment->scope,
         (struct meaning){name, variable_value(walker, source_phrase(walker, name))});
  }
  PUSH(walker->model->moments, moment);
  walker->moment = moment;
  return moment;
}

/* Follows the first statement of `rest`, and returns what comes after it. */
static const struct token *follow(struct walker *walker, struct phrase rest) {
  const struct token *first = rest.begin;
  if (first >= rest.end)
    return rest.end;
  if (first->is_name && (token_is(first, "case") || token_is(first + 1, ":")))
    return follow_label(walker, rest);
  const struct token *end = statement_end(walker, rest);
  struct phrase whole = {first, end < rest.end ? end : rest.end};
  const struct statement *statement = token_is(first, "{") ? NULL : statement_at(walker, first);
  /* The compiler lists only what it saw. Anything else under an #if may or may not run. */
  bool is_optional = first->is_optional && !statement;
  if (is_optional)
    frame_open(walker, FRAME_BRANCH, first);
  struct moment *moment = moment_open(walker, statement);
  if (token_is(first, "{"))
    follow_block(walker, token_inside(first));
  else if (token_is(first, "#"))
    follow_directive(walker, whole, statement, moment);
  else if (token_is(first, "for while do"))
    follow_loop(walker, whole, moment);
  else if (token_is(first, "if switch"))
    follow_branch(walker, whole);
  else if (token_is(first, "return break continue goto"))
    follow_jump(walker, whole);
  else
    follow_simple(walker, (struct phrase){first, phrase_find(whole, ";")});
  if (moment) {
    moment->after = position_next(walker);
    walker->moment = moment->parent;
  }
  if (is_optional)
    frame_close(walker, whole);
  return whole.end;
}

void follow_block(struct walker *walker, struct phrase block) {
  size_t locals = walker->locals.count;
  while (block.begin < block.end)
    block.begin = follow(walker, block);
  walker->locals.count = locals;
}
