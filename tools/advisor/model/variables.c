/* The value of each variable, at the place that the walker has reached. */
#include "base/text.h"
#include "model/walker.h"

#include <string.h>

enum { MAX_CALL_DEPTH = 12 };

#define QUALIFIERS "const volatile static extern register restrict __restrict __restrict__ inline"
#define OTHER_NUMBERS "float double char short _Bool bool _Complex uint8_t int8_t uint16_t int16_t"

static enum symbol_kind kind_by_use(const struct walker *walker, const char *name) {
  EACH (known, walker->subscripted)
    if (text_is(*known, name))
      return SYMBOL_POINTER;
  return SYMBOL_OTHER;
}

static struct slot *slot_new(const char *name, enum symbol_kind kind, const struct frame *frame) {
  struct slot slot = {.name = name, .kind = kind, .anchor = symbol_new(name, kind, frame)};
  slot.value = formula_symbol(slot.anchor);
  return pool_copy(&slot, sizeof slot);
}

static struct slot *global_find(struct walker *walker, const char *name) {
  EACH (slot, walker->globals)
    if (text_is((*slot)->name, name))
      return *slot;
  PUSH(walker->globals, slot_new(name, kind_by_use(walker, name), NULL));
  return LAST(walker->globals);
}

struct slot *variable_find(struct walker *walker, const char *name) {
  for (size_t i = walker->locals.count; i-- > walker->first_local;)
    if (text_is(walker->locals.items[i]->name, name))
      return walker->locals.items[i];
  return global_find(walker, name);
}

struct symbol *variable_member(struct walker *walker, struct symbol *owner, const char *name) {
  struct epoch epoch = {.frame = owner->frame};
  EACH (candidate, walker->epochs)
    if (text_is(candidate->name, name) || !candidate->name)
      epoch = *candidate;
  EACH (member, walker->members)
    if ((*member)->owner == owner && text_is((*member)->name, name) &&
        (*member)->number > epoch.first_symbol)
      return *member;
  bool is_newer = owner->number > epoch.first_symbol;
  struct symbol *member =
      symbol_new(name, kind_by_use(walker, name), is_newer ? owner->frame : epoch.frame);
  member->owner = owner;
  PUSH(walker->members, member);
  return member;
}

/* The last part of `a.b->c`, or null for a plain variable. */
static const char *member_name(const char *name) {
  size_t start = strlen(name);
  while (start && !strchr(".>", name[start - 1]))
    start--;
  return start ? name + start : NULL;
}

static void list_member(struct walker *walker, struct variable member) {
  member.name = member_name(member.name);
  if (!member.name || !member.shape.count)
    return;
  EACH (known, walker->member_arrays)
    if (text_is(known->name, member.name)) {
      known->is_indirect |= member.is_indirect || known->shape.count != member.shape.count;
      return;
    }
  PUSH(walker->member_arrays, member);
}

void variables_list_members(struct walker *walker) {
  EACH (statement, walker->model->program->statements)
    EACH (variable, (*statement)->scope)
      list_member(walker, **variable);
}

int member_rank(struct walker *walker, const char *name) {
  EACH (known, walker->member_arrays)
    if (text_is(known->name, name) && !known->is_indirect)
      return (int)known->shape.count;
  return 0;
}

void variable_forget_member(struct walker *walker, const char *name) {
  PUSH(walker->epochs,
       (struct epoch){name, walker->frame, symbol_new("", SYMBOL_NUMBER, NULL)->number});
}

bool member_is_integer(const struct walker *walker, const char *name) {
  EACH (statement, walker->model->program->statements)
    EACH (variable, (*statement)->scope)
      if ((*variable)->is_integer && text_is(member_name((*variable)->name), name))
        return true;
  return false;
}

static bool is_pointer(const struct symbol *symbol, const void *unused) {
  (void)unused;
  return symbol->kind == SYMBOL_POINTER;
}

/* Sides that only happen to be given one value keep their own symbols, and so their own names. */
void variable_set_member(struct walker *walker, const struct symbol *member,
                         const struct formula *value, bool is_derived) {
  const struct symbol *alone = formula_as_symbol(value);
  int64_t constant;
  if (!member->owner || member->kind == SYMBOL_POINTER || !value || walker->is_stray ||
      formula_is_constant(value, &constant) || formula_any(value, is_pointer, NULL) ||
      (alone && alone->kind != SYMBOL_NUMBER) || !member_is_integer(walker, member->name))
    return;
  EACH (known, walker->sizes)
    if (!is_derived && known->symbol->owner == member->owner &&
        formula_offset(value, known->value, &constant))
      return;
  struct replacement size = {variable_member(walker, member->owner, member->name), value};
  PUSH(walker->sizes, size);
}

static const struct formula *member_value(struct walker *walker, struct symbol *owner,
                                          const char *name) {
  struct symbol *member = variable_member(walker, owner, name);
  EACH (known, walker->sizes)
    if (known->symbol == member)
      return known->value;
  return formula_symbol(member);
}

void variables_unite_members(struct walker *walker) {
  for (bool changed = true; changed;) {
    changed = false;
    EACH (a, walker->members)
      for (struct symbol **b = walker->members.items; b < a; b++)
        if (symbol_class(*a) != symbol_class(*b) && text_is((*a)->name, (*b)->name) &&
            symbol_class((*a)->owner) == symbol_class((*b)->owner)) {
          symbol_unite(*a, *b);
          changed = true;
        }
  }
}

static const struct formula *resolve(struct phrase variable, void *context) {
  struct walker *walker = context;
  if (phrase_find(variable, "(") < variable.end)
    return token_is(variable.begin + 1, "(") ? function_value(walker, variable.begin) : NULL;
  const struct slot *slot = variable_find(walker, variable.begin->text);
  const struct formula *value =
      slot->is_opaque || token_is(variable.begin, "NULL") ? NULL : slot->value;
  for (const struct token *name = variable.begin + 2; name < variable.end; name += 2) {
    struct symbol *owner = formula_as_symbol(value);
    value = owner ? member_value(walker, owner, name->text) : NULL;
  }
  return value;
}

const struct formula *variable_value(struct walker *walker, struct phrase phrase) {
  return formula_read(phrase, resolve, walker);
}

struct symbol *pointer_base(const struct formula *pointer, const struct formula **offset) {
  struct symbol *base = formula_as_symbol(pointer);
  for (int i = 0; pointer && !base && i < pointer->count; i++) {
    const struct term *term = &pointer->terms[i];
    if (term->degree == 1 && term->coefficient == 1 && term->factors[0]->kind == SYMBOL_POINTER)
      base = term->factors[0];
  }
  *offset = base ? formula_subtract(pointer, formula_symbol(base)) : NULL;
  return base;
}

struct side_words *pointer_sides(struct symbol *base) {
  if (!base->sides)
    base->sides = pool_allocate(MAX_RANK, sizeof *base->sides);
  return base->sides;
}

/* A constant keeps its variable's name, so that advice still holds when the constant is changed. */
void variable_set(struct walker *walker, struct slot *slot, const struct formula *value,
                  const symbols *pointers) {
  const struct formula *offset;
  struct symbol *base = pointer_base(value, &offset);
  int64_t constant = 0;
  bool is_constant = formula_is_constant(value, &constant);
  if (!value || is_constant || slot->is_untyped || (slot->kind == SYMBOL_POINTER && !base)) {
    base = symbol_new(slot->name, slot->kind, walker->frame);
    base->has_value = is_constant && slot->kind != SYMBOL_POINTER;
    base->value = constant;
    value = formula_symbol(base);
  }
  slot->value = value;
  if (slot->kind == SYMBOL_NUMBER) {
    slot->is_opaque |= walker->is_stray && !slot->anchor->frame;
    return;
  }
  if (base)
    symbol_unite(slot->anchor, base);
  for (size_t i = 0; pointers && i < pointers->count; i++)
    symbol_unite(slot->anchor, pointers->items[i]);
}

static bool is_changed(const struct token *name) {
  if (!name->is_name)
    return false;
  if (token_is(name + 1, ASSIGNMENTS " ++ --"))
    return true;
  const struct token *first = name;
  while (token_is(first - 1, ". ->") && first[-2].is_name)
    first -= 2;
  return !token_is(name + 1, "[ . ->") && token_is(first - 1, "++ -- &") &&
         token_is_unary(first - 1);
}

bool variable_changes(struct phrase code, const char *name) {
  for (const struct token *token = code.begin; token < code.end; token++)
    if (text_is(token->text, name) && is_changed(token))
      return true;
  return false;
}

bool is_structure(const struct walker *walker, const struct token *name) {
  EACH (known, walker->structures)
    if (text_is(*known, name->text))
      return true;
  return false;
}

void variables_forget_structures(struct walker *walker, const struct token *token) {
  bool replaces = token_is(token, "*") && token_is(token + 2, "=") && token_is_unary(token) &&
                  is_structure(walker, token + 1);
  if (token->is_name && token_is(token + 1, "(") && !function_find(walker, token->text) &&
      !token_is(token, "if while switch return sizeof assert free printf fwrite")) {
    struct phrase arguments = token_inside(token + 1);
    for (struct phrase argument; phrase_next(&arguments, &argument);)
      replaces |= phrase_find(argument, "sizeof") == argument.end &&
                  argument.begin < argument.end && is_structure(walker, argument.end - 1);
  }
  if (replaces)
    variable_forget_member(walker, NULL);
}

/* What is done to a structure through its address shows as changes of members. */
static bool is_structure_address(struct walker *walker, const struct token *name) {
  return token_is(name - 1, "&") && is_structure(walker, name) &&
         variable_find(walker, name->text)->kind == SYMBOL_OTHER;
}

static void forget(struct walker *walker, struct phrase code, int depth) {
  for (const struct token *token = code.begin; token < code.end; token++) {
    struct function *callee =
        token->is_name && token_is(token + 1, "(") ? function_find(walker, token->text) : NULL;
    if (callee && depth < MAX_CALL_DEPTH && walker->steps-- > 0)
      forget(walker, callee->body, depth + 1);
    variables_forget_structures(walker, token);
    if (!is_changed(token) || is_structure_address(walker, token))
      continue;
    if (token_is(token - 1, ". ->"))
      variable_forget_member(walker, token->text);
    else if (!token_is_integer_type(token - 1))
      variable_set(walker, (depth ? global_find : variable_find)(walker, token->text), NULL, NULL);
  }
}

void variables_forget(struct walker *walker, struct phrase code) { forget(walker, code, 0); }

bool is_declaration(struct phrase statement) {
  const struct token *first = statement.begin, *next = first + 1;
  if (token_is_integer_type(first) ||
      token_is(first, QUALIFIERS " " OTHER_NUMBERS " void struct union enum typedef __typeof__"))
    return true;
  while (token_is(next, "*"))
    next++;
  if (token_is(next, "(") && token_is(next + 1, "*") && token_is(token_skip(next), "["))
    return first->is_name;
  return first->is_name && next->is_name && next < statement.end && !token_is(first, "sizeof");
}

/* The last name that is not inside a subscript, a list of parameters or a structure's body. */
static const struct token *declared_name(struct phrase declarator, int *rank) {
  const struct token *name = NULL;
  if (token_is(declarator.begin, "__typeof__"))
    declarator.begin = token_skip(declarator.begin + 1);
  for (const struct token *token = declarator.begin; token < declarator.end;) {
    *rank += token_is(token, "* [");
    if (token->is_name && !token_is(token, QUALIFIERS " __attribute__"))
      name = token;
    token = token_is(token, "(") && token_is(token + 1, "*") ? token + 1 : token_skip(token);
  }
  return name;
}

struct slot *variable_declare(struct walker *walker, const struct token *type,
                              struct phrase declarator) {
  int rank = 0;
  const struct token *name = declared_name(declarator, &rank);
  if (!name)
    return NULL;
  bool outlives = !walker->frame;
  for (; token_is(type, QUALIFIERS); type++)
    outlives |= token_is(type, "static extern");
  bool is_other_number = token_is(type, OTHER_NUMBERS);
  enum symbol_kind kind = rank ? SYMBOL_POINTER
                          : is_other_number || token_is_integer_type(type)
                              ? SYMBOL_NUMBER
                              : kind_by_use(walker, name->text);
  struct slot *slot =
      outlives ? global_find(walker, name->text) : slot_new(name->text, kind, walker->frame);
  slot->kind = slot->anchor->kind = kind;
  slot->rank = rank;
  slot->is_opaque |= is_other_number && !rank;
  slot->is_untyped = token_is(type, "void");
  return slot;
}
