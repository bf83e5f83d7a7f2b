/* Finds the accesses and assignments in an expression. */
#include "base/text.h"
#include "model/walker.h"

struct role {
  bool reads, writes, is_address;
  /* For an assignment. */
  const struct formula *value;
  const symbols *sources;
  bool has_members; /* on its right */
};

/* What a name and its subscripts, so far, stand for. */
struct operand {
  const struct token *token;
  struct slot *slot; /* if it is a plain variable */
  struct symbol *base;
  const struct formula *offset;
  int rank, count;
  const struct formula *subscripts[MAX_RANK];
  bool is_indexed;
};

bool token_is_unary(const struct token *token) {
  const struct token *before = token - 1;
  /* After a bracket, only a cast leaves an operator unary. */
  if (token_is(before, ")"))
    return token_is(before - 1, "* void double float") || token_is_integer_type(before - 1);
  if (before->is_name)
    return token_is(before, "return else do case sizeof");
  char first = before->text[0];
  return !token_is(before, "] ++ --") && !(first >= '0' && first <= '9') && first != '.' &&
         first != '\'';
}

void add_access(struct walker *walker, const struct token *token, struct access access) {
  access.position = position_next(walker);
  access.place = place_at(walker->source, token->offset);
  access.moment = walker->moment;
  access.construct = walker->construct;
  PUSH(walker->model->accesses, access);
}

struct section section_at(const struct formula *offset, const struct formula *length) {
  const struct formula *end = formula_add(offset, length);
  return (struct section){end ? 1 : 0, {{offset, end}}};
}

void side_note_limits(struct side_words *side, const struct frame *frame,
                      const struct formula *index) {
  for (; frame; frame = frame->parent) {
    bool is_new = frame->limit_name && formula_uses(index, frame->counter);
    EACH (limit, side->limits)
      is_new &= !text_is(*limit, frame->limit_name);
    if (is_new)
      PUSH(side->limits, frame->limit_name);
  }
}

static void access_element(struct walker *walker, const struct operand *operand, struct role role,
                           bool is_whole) {
  struct section section = {.rank = operand->count <= MAX_RANK ? operand->count : 0};
  for (int i = 0; i < section.rank; i++) {
    const struct formula *index =
        i ? operand->subscripts[i] : formula_add(operand->subscripts[0], operand->offset);
    section.extents[i] = (struct extent){index, formula_plus(index, 1)};
    if (section.rank > 1)
      side_note_limits(&pointer_sides(operand->base)[i], walker->frame, index);
  }
  add_access(walker, operand->token,
             (struct access){.base = operand->base,
                             .section = section,
                             .reads = role.reads,
                             .writes = role.writes,
                             .is_certain = role.writes && is_whole,
                             .is_indexed = operand->is_indexed});
}

static void escape(struct walker *walker, const struct token *token, const symbols *pointers,
                   struct role role) {
  EACH (pointer, *pointers)
    add_access(walker, token,
               (struct access){.base = *pointer, .reads = role.reads, .writes = role.writes});
}

static void add_subscript(struct operand *operand, const struct formula *index) {
  if (operand->count < MAX_RANK)
    operand->subscripts[operand->count] = index;
  operand->count++;
}

static void take_subscript(struct walker *walker, struct operand *operand, struct phrase index) {
  add_subscript(operand, variable_value(walker, index));
  operand->is_indexed |= phrase_find(index, "[ %") < index.end;
  scan_for_effects(walker, index);
}

/* The members of an array's elements are told apart by name alone. */
static void take_member(struct walker *walker, struct operand *operand, const struct token *dot,
                        struct role role) {
  if (token_is(dot, "->") && !operand->count)
    add_subscript(operand, formula_constant(0));
  if (operand->count)
    access_element(walker, operand, (struct role){.reads = true, .writes = role.writes}, false);
  struct symbol *member = variable_member(walker, operand->base, dot[1].text);
  int64_t offset;
  if (token_is(dot - 1, "]") || !formula_is_constant(operand->offset, &offset) || offset) {
    struct symbol *any = symbol_new(member->name, member->kind, walker->frame);
    symbol_unite(any, member);
    member = any;
  }
  *operand = (struct operand){.token = dot + 1,
                              .base = member,
                              .offset = formula_constant(0),
                              .rank = member_rank(walker, member->name)};
}

static void renew(struct walker *walker, struct symbol *pointer, struct role role) {
  if (!formula_as_symbol(role.value))
    PUSH(walker->model->renewals, (struct renewal){position_next(walker), pointer});
}

static void use_variable(struct walker *walker, const struct operand *operand, struct role role,
                         symbols *pointers) {
  struct symbol *base = operand->base;
  if (base->kind != SYMBOL_NUMBER && (role.reads || role.is_address))
    PUSH(*pointers, base);
  bool has_members =
      base->kind == SYMBOL_OTHER && !(base->owner && member_is_integer(walker, base->name));
  if (!role.writes && (!role.is_address || has_members))
    return;
  if (base->kind == SYMBOL_POINTER && role.is_address)
    symbol_class(base)->doubt = text_format("the address of '%s' is taken", base->name);
  if (base->kind == SYMBOL_POINTER)
    renew(walker, base, role);
  if (operand->slot) {
    variable_set(walker, operand->slot, role.value, role.sources);
    return;
  }
  variable_forget_member(walker, base->name);
  variable_set_member(walker, base, role.value, role.has_members);
  for (size_t i = 0; role.sources && i < role.sources->count; i++)
    symbol_unite(base, role.sources->items[i]);
}

static void use_operand(struct walker *walker, const struct operand *operand, struct role role,
                        symbols *pointers) {
  if (!operand->count) {
    use_variable(walker, operand, role, pointers);
    return;
  }
  /* Where a member's rank is not known, its element may be a row. */
  if (role.is_address || operand->count < operand->rank || (!operand->slot && !operand->rank))
    PUSH(*pointers, operand->base);
  if (!role.is_address && (role.writes || operand->count >= operand->rank))
    access_element(walker, operand, role, operand->count >= operand->rank);
  for (size_t i = 0; role.sources && operand->count < operand->rank && i < role.sources->count; i++)
    symbol_unite(operand->base, role.sources->items[i]);
}

static const struct token *operand_end(const struct token *name, const struct token *limit) {
  const struct token *token = token_skip(name);
  while (token < limit && token_is(token, "[ . ->"))
    token = token_is(token, "[") ? token_skip(token) : token + 2;
  return token < limit ? token : limit;
}

static void scan_name(struct walker *walker, struct phrase phrase, int stars, struct role role,
                      symbols *pointers) {
  struct slot *slot = variable_find(walker, phrase.begin->text);
  struct operand operand = {.token = phrase.begin, .slot = slot, .rank = slot->rank};
  operand.base = slot->kind == SYMBOL_NUMBER ? NULL : pointer_base(slot->value, &operand.offset);
  if (!operand.base)
    operand.base = slot->anchor;
  for (const struct token *token = phrase.begin + 1; token < phrase.end; token = token_skip(token))
    if (token_is(token, "["))
      take_subscript(walker, &operand, token_inside(token));
    else
      take_member(walker, &operand, token++, role);
  while (stars--)
    add_subscript(&operand, formula_constant(0));
  use_operand(walker, &operand, role, pointers);
}

/* A parenthesised operand with a subscript, a member or a star may be any part of its array. */
static void scan_group(struct walker *walker, struct phrase phrase, int stars, struct role role,
                       symbols *pointers) {
  struct phrase inside = token_inside(phrase.begin);
  bool is_plain = !stars && token_skip(phrase.begin) == phrase.end;
  if (is_plain && inside.begin->is_name && operand_end(inside.begin, inside.end) == inside.end) {
    scan_name(walker, inside, 0, role, pointers);
    return;
  }
  symbols inner = {0};
  scan(walker, inside, &inner);
  if (!is_plain || role.writes)
    escape(walker, phrase.begin, &inner, role);
  for (const struct token *token = token_skip(phrase.begin); token < phrase.end;
       token = token_skip(token))
    if (token->partner)
      scan_for_effects(walker, token_inside(token));
    else if (token->is_name)
      for (size_t i = 0, count = inner.count; i < count; i++) {
        struct symbol *member = variable_member(walker, inner.items[i], token->text);
        PUSH(inner, member);
        escape(walker, token, &(symbols){&member, 1, 1}, role);
      }
  EACH (pointer, inner)
    PUSH(*pointers, *pointer);
}

/* Its type's name is no variable, and must not tie together all that is cast to it. */
static bool is_pointer_cast(const struct token *bracket) {
  if (!token_is(bracket, "("))
    return false;
  struct phrase inside = token_inside(bracket);
  const struct token *group = phrase_find(inside, "(");
  return token_is(inside.end - 1, "* restrict const") ||
         (group < inside.end && token_is(group + 1, "*") && token_is(group + 2, ")"));
}

/* Scans one operand with the operators before it, and returns what follows. */
static const struct token *scan_operand(struct walker *walker, struct phrase phrase,
                                        struct role role, symbols *pointers) {
  const struct token *first = phrase.begin;
  int stars = 0;
  bool is_measured = false;
  for (; first < phrase.end && !first->partner && (!first->is_name || token_is(first, "sizeof"));
       first++) {
    is_measured |= first->is_name;
    if (!token_is(first, "* & ++ -- sizeof") || !token_is_unary(first))
      return first + 1;
    stars += token_is(first, "*");
    role.is_address |= token_is(first, "&");
    role.writes |= token_is(first, "++ --");
  }
  if (first == phrase.end)
    return first;
  const struct token *end = operand_end(first, phrase.end);
  if (is_measured || token_is(first, "NULL"))
    return end;
  if (!stars && is_pointer_cast(first))
    return token_skip(first);
  bool is_stepped = token_is(end, "++ --") && end < phrase.end;
  if (first->is_name && token_is(first + 1, "(")) {
    size_t count = pointers->count;
    scan_call(walker, first, pointers);
    end = operand_end(first + 1, phrase.end);
    if (stars || end > token_skip(first + 1))
      escape(walker, first, &(symbols){pointers->items + count, pointers->count - count, 0}, role);
  } else if (first->is_name) {
    role.writes |= is_stepped && !stars;
    scan_name(walker, (struct phrase){first, end}, stars, role, pointers);
    if (is_stepped && stars)
      scan_name(walker, (struct phrase){first, end}, 0, (struct role){.writes = true}, pointers);
  } else if (stars && (end->is_name || end->partner) && end < phrase.end) {
    /* A star and a cast. */
    symbols inner = {0};
    end = scan_operand(walker, (struct phrase){end, phrase.end}, (struct role){.reads = true},
                       &inner);
    escape(walker, first, &inner, role);
  } else {
    role.writes |= is_stepped;
    scan_group(walker, (struct phrase){first, end}, stars, role, pointers);
  }
  return end + is_stepped;
}

static void scan_operands(struct walker *walker, struct phrase phrase, struct role role,
                          symbols *pointers) {
  while (phrase.begin < phrase.end)
    phrase.begin = scan_operand(walker, phrase, role, pointers);
}

static void scan_assignment(struct walker *walker, struct phrase phrase, const struct token *sign,
                            symbols *pointers) {
  struct phrase right = {sign + 1, phrase.end};
  bool is_plain = token_is(sign, "=");
  symbols sources = {0};
  struct role role = {.reads = !is_plain, .writes = true, .sources = &sources};
  role.value = is_plain ? variable_value(walker, right) : NULL;
  for (const struct token *token = right.begin; token < right.end; token++)
    role.has_members |= token_is(token, ". ->");
  scan(walker, right, &sources);
  scan_operands(walker, (struct phrase){phrase.begin, sign}, role, pointers);
  variables_forget_structures(walker, phrase.begin);
  EACH (source, sources)
    PUSH(*pointers, *source);
}

static void scan_choice(struct walker *walker, struct phrase phrase, const struct token *sign,
                        symbols *pointers) {
  struct phrase condition = {phrase.begin, sign}, rest = {sign + 1, phrase.end};
  scan_for_effects(walker, condition);
  frame_open(walker, FRAME_BRANCH, sign);
  frame_guard(walker, condition);
  scan(walker, rest, pointers);
  frame_close(walker, rest);
}

void scan(struct walker *walker, struct phrase expression, symbols *pointers) {
  for (struct phrase part; phrase_next(&expression, &part);) {
    const struct token *assignment = phrase_find(part, ASSIGNMENTS);
    const struct token *choice = phrase_find(part, "? && ||");
    walker->steps -= part.end - part.begin;
    if (assignment < choice)
      scan_assignment(walker, part, assignment, pointers);
    else if (choice < part.end)
      scan_choice(walker, part, choice, pointers);
    else
      scan_operands(walker, part, (struct role){.reads = true}, pointers);
  }
}

void scan_for_effects(struct walker *walker, struct phrase expression) {
  symbols pointers = {0};
  scan(walker, expression, &pointers);
}
