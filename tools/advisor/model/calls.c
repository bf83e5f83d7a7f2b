/* Calls: a function of the program is followed, and any other may use all that it is given. */
#include "base/text.h"
#include "model/messages.h"
#include "model/section.h"
#include "model/walker.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_KNOWN_ARGUMENTS = 4 };

/* A letter for each argument: a pointer that is read or written, or a factor of the byte count. */
static const struct {
  const char *names, *arguments;
} LIBRARY[] = {
    {"memcpy memmove", "wrn"},
    {"memset", "w-n"},
    {"memcmp", "rrn"},
    {"fwrite", "rnn-"},
    {"acc_copyin acc_pcopyin acc_present_or_copyin acc_update_device", "rn"},
    {"acc_create acc_pcreate acc_present_or_create acc_delete acc_delete_finalize", "mn"},
    {"acc_copyout acc_copyout_finalize acc_update_self", "wn"},
    {"fread", "mnn-"},
    {"write", "-rn"},
    {"read", "-mn"},
};

struct function *function_find(struct walker *walker, const char *name) {
  struct function *found = NULL;
  EACH (function, walker->functions)
    if (text_is(function->name, name) && (!found || function->source == walker->source))
      found = function;
  return found;
}

static const struct formula *argument_value(struct walker *walker, struct phrase argument) {
  const struct formula *value = variable_value(walker, argument);
  if (!value && token_is(argument.begin, "&")) {
    value = variable_value(walker, (struct phrase){argument.begin + 1, argument.end});
    struct symbol *structure = formula_as_symbol(value);
    value = structure && structure->kind == SYMBOL_OTHER ? value : NULL;
  }
  return value;
}

/* What the function returns if that is all it does, and otherwise an empty phrase. */
static struct phrase returned_integer(const struct function *function) {
  struct phrase body = function->body;
  const struct token *type = function->parameters.begin - 3;
  bool is_plain = token_is(body.begin, "return") && !body.begin->is_optional &&
                  phrase_find(body, ";") == body.end - 1 && token_is_integer_type(type);
  return is_plain ? (struct phrase){body.begin + 1, body.end - 1} : (struct phrase){0};
}

const struct formula *function_value(struct walker *walker, const struct token *name) {
  struct function *function = function_find(walker, name->text);
  if (!function || function->is_being_read || !returned_integer(function).begin ||
      walker->steps-- <= 0)
    return NULL;
  LIST(struct slot *) slots = {0};
  struct phrase parameters = function->parameters, arguments = token_inside(name + 1);
  for (struct phrase parameter, argument;
       phrase_next(&parameters, &parameter) && phrase_next(&arguments, &argument);) {
    struct slot *slot = variable_declare(walker, parameter.begin, parameter);
    if (!slot)
      continue;
    slot->value = argument_value(walker, argument);
    PUSH(slots, slot);
  }
  size_t first_local = walker->first_local;
  const struct source *source = walker->source;
  walker->source = function->source;
  walker->first_local = walker->locals.count;
  EACH (slot, slots)
    PUSH(walker->locals, *slot);
  function->is_being_read = true;
  const struct formula *value = variable_value(walker, returned_integer(function));
  function->is_being_read = false;
  walker->locals.count = walker->first_local;
  walker->first_local = first_local;
  walker->source = source;
  pool_free(slots.items);
  return value;
}

static struct slot *pass(struct walker *walker, struct phrase parameter, struct phrase argument) {
  struct slot *slot = variable_declare(walker, parameter.begin, parameter);
  const struct formula *value = argument_value(walker, argument);
  symbols pointers = {0};
  scan(walker, argument, &pointers);
  int64_t constant;
  if (slot)
    variable_set(walker, slot, value, &pointers);
  if (slot && slot->kind == SYMBOL_NUMBER && formula_is_constant(value, &constant))
    slot->value = value;
  return slot;
}

void function_follow(struct walker *walker, struct function *function, struct phrase arguments,
                     symbols *pointers) {
  LIST(struct slot *) slots = {0};
  struct phrase parameters = function->parameters, parameter, argument;
  while (phrase_next(&parameters, &parameter)) {
    if (!phrase_next(&arguments, &argument))
      argument = (struct phrase){arguments.end, arguments.end};
    struct slot *slot = pass(walker, parameter, argument);
    if (slot)
      PUSH(slots, slot);
  }
  struct walker caller = *walker;
  walker->first_local = walker->locals.count;
  EACH (slot, slots)
    PUSH(walker->locals, *slot);
  walker->source = function->source;
  walker->returned = pointers;
  function->active = frame_open(walker, FRAME_CALL, function->body.begin);
  follow_block(walker, function->body);
  bool is_cut = function->active->is_cut;
  function->active = NULL;
  walker->frame = caller.frame;
  walker->locals.count = walker->first_local;
  if (is_cut)
    variables_forget(walker, function->body);
  walker->first_local = caller.first_local;
  walker->source = caller.source;
  walker->returned = caller.returned;
}

const struct formula *element_count(struct walker *walker, struct phrase size, int *sizeofs) {
  const struct token *measure = phrase_find(size, "sizeof");
  if (measure == size.end)
    return variable_value(walker, size);
  ++*sizeofs;
  const struct token *after = measure + 1 + token_is(measure + 1, "*");
  /* The size of a whole array, or of a row, is not that of an element. */
  const struct token *name = after + token_is(after, "(");
  bool has_star = token_is(name, "*") || after > measure + 1;
  name += token_is(name, "*");
  if (variable_find(walker, name->text)->rank > (has_star || token_is(name + 1, "[")))
    return NULL;
  for (after = token_skip(after); after < size.end && token_is(after, "[");)
    after = token_skip(after);
  if (phrase_find(size, "+ - / %") < size.end || (after < size.end && !token_is(after, "*")))
    return NULL;
  const struct formula *one = formula_constant(1);
  return formula_multiply(
      measure > size.begin ? variable_value(walker, (struct phrase){size.begin, measure - 1}) : one,
      after < size.end ? variable_value(walker, (struct phrase){after + 1, size.end}) : one);
}

static const struct formula *elements_passed(struct walker *walker, const char *roles,
                                             struct phrase arguments) {
  const struct formula *count = formula_constant(1);
  int sizeofs = 0;
  for (struct phrase argument; *roles && phrase_next(&arguments, &argument); roles++)
    if (*roles == 'n')
      count = formula_multiply(count, element_count(walker, argument, &sizeofs));
  return sizeofs == 1 ? count : NULL;
}

static const char *library_roles(const struct token *name) {
  for (size_t i = 0; i < sizeof LIBRARY / sizeof *LIBRARY; i++)
    if (token_is(name, LIBRARY[i].names))
      return LIBRARY[i].arguments;
  return "";
}

/* A download reads the device's copy and writes the host's. Fresh device memory lacks every value,
 * as if the host had just written them all. */
static void add_routine(struct walker *walker, const struct token *name, struct access access) {
  access.is_routine = true;
  if (access.is_certain)
    add_access(walker, name,
               (struct access){.base = access.base,
                               .section = access.section,
                               .reads = true,
                               .is_routine = true,
                               .is_on_device = true});
  /* With another reference left, acc_copyout copies nothing. */
  access.is_certain &= token_is(name, "acc_update_self acc_copyout_finalize") ||
                       frame_is_straight(walker->frame, NULL);
  add_access(walker, name, access);
  if (!token_is(name, "acc_update_self acc_update_device"))
    add_access(walker, name,
               (struct access){.base = access.base, .writes = true, .is_routine = true});
}

static void lend(struct walker *walker, const struct token *name, struct phrase argument, char role,
                 const struct formula *count, symbols *result) {
  const struct formula *offset;
  struct symbol *base = pointer_base(variable_value(walker, argument), &offset);
  symbols pointers = {0};
  scan(walker, argument, &pointers);
  bool only_reads = role == 'r' || token_is(name, "printf fprintf puts fputs strlen strcmp");
  EACH (pointer, pointers) {
    struct access access = {.base = *pointer,
                            .reads = !role || role == 'r',
                            .writes = !only_reads,
                            .is_certain = role == 'w'};
    if (token_is(name, "qsort bsearch"))
      access.comparison = token_inside(name + 1).end[-1].text;
    if (*pointer == base && role)
      access.section = section_at(offset, count);
    if (token_is(name, "free realloc"))
      PUSH(walker->model->renewals, (struct renewal){position_next(walker), *pointer});
    bool is_routine = !strncmp(name->text, "acc_", 4);
    if (is_routine && !*library_roles(name))
      symbol_class(*pointer)->doubt = text_format("it is passed to %s", name->text);
    if (is_routine && role && role != 'n')
      add_routine(walker, name, access);
    else if (!token_is(name, "free assert") && role != '-' && role != 'n')
      add_access(walker, argument.begin, access);
    if ((*pointer)->kind == SYMBOL_POINTER && !token_is(name, "malloc calloc aligned_alloc"))
      PUSH(*result, *pointer);
  }
}

void scan_call(struct walker *walker, const struct token *name, symbols *pointers) {
  struct phrase arguments = token_inside(name + 1), argument;
  struct function *function = function_find(walker, name->text);
  if (function && !function->active && walker->steps > 0) {
    function_follow(walker, function, arguments, pointers);
    variables_forget(walker, arguments);
    return;
  }
  const char *roles = library_roles(name);
  const struct formula *count = elements_passed(walker, roles, arguments);
  size_t first = pointers->count;
  messages_note_call(walker, name);
  for (int i = 0; phrase_next(&arguments, &argument); i++, roles += !!*roles)
    if (!messages_take_argument(walker, name, i))
      lend(walker, name, argument, *roles, count, pointers);
  variables_forget_structures(walker, name);
  if (function && function->active) {
    function->active->is_recursive = true;
    for (size_t i = first; i < pointers->count; i++)
      symbol_class(pointers->items[i])->doubt = text_format("'%s' is recursive", name->text);
  }
}
