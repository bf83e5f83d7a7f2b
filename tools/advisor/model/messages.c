#include "model/messages.h"

#include "acccluster/mpi_buffers.h"
#include "base/text.h"
#include "model/message_parts.h"
#include "model/section.h"

#include <ctype.h>
#include <string.h>

struct post *messages_begin(void) { return pool_allocate(1, sizeof(struct post)); }

struct phrase argument_at(const struct token *name, int number) {
  struct phrase rest = token_inside(name + 1), argument, last = {rest.end, rest.end};
  for (int i = 0; phrase_next(&rest, &argument); i++) {
    if (i == number)
      return argument;
    last = argument;
  }
  return number < 0 ? last : (struct phrase){rest.end, rest.end};
}

struct handle handle_read(struct walker *walker, struct phrase phrase) {
  phrase.begin += token_is(phrase.begin, "&");
  const struct token *bracket = phrase_find(phrase, "[");
  const struct formula *offset;
  struct handle handle = {
      pointer_base(variable_value(walker, (struct phrase){phrase.begin, bracket}), &offset), NULL};
  if (bracket < phrase.end && token_skip(bracket) == phrase.end)
    handle.index = formula_add(offset, variable_value(walker, token_inside(bracket)));
  return handle;
}

bool handles_may_match(struct handle a, struct handle b) {
  int64_t one, other;
  if (!a.variable || !b.variable)
    return true;
  return symbol_class(a.variable) == symbol_class(b.variable) &&
         !(formula_is_constant(a.index, &one) && formula_is_constant(b.index, &other) &&
           one != other && text_is(a.variable->name, b.variable->name));
}

struct numbers numbers_read(struct walker *walker, const struct token *brace) {
  struct numbers numbers = {0};
  struct phrase rest = token_inside(brace), value;
  while (phrase_next(&rest, &value)) {
    if (numbers.count == MAX_RANK || token_is(value.begin, "["))
      return (struct numbers){0};
    numbers.values[numbers.count++] = variable_value(walker, value);
  }
  return numbers;
}

/* Of `a[l][m][n]` or `(*a)[m][n]`. */
static struct numbers shape_of(struct walker *walker, const struct slot *slot,
                               struct phrase declarator) {
  const struct token *group = phrase_find(declarator, "(");
  struct numbers shape = {.count = group < declarator.end && token_is(group + 1, "*")};
  for (const struct token *token = declarator.begin; token < declarator.end;
       token = token_skip(token))
    if (token_is(token, "[") && shape.count < MAX_RANK)
      shape.values[shape.count++] = variable_value(walker, token_inside(token));
  return shape.count == slot->rank ? shape : (struct numbers){0};
}

/* The shape's brackets are the last of the declarator. */
static void name_sides(struct walker *walker, const struct declaration *declaration,
                       struct phrase declarator) {
  int dimension = declaration->shape.count;
  for (const struct token *token = declarator.begin; token < declarator.end;
       token = token_skip(token))
    dimension -= token_is(token, "[");
  for (const struct token *token = declarator.begin; dimension >= 0 && token < declarator.end;
       token = token_skip(token)) {
    if (!token_is(token, "["))
      continue;
    pointer_sides(declaration->slot->anchor)[dimension++].declared_name =
        name_at(walker->source->text + token[1].offset);
  }
}

void messages_note_declarator(struct walker *walker, const struct slot *slot,
                              struct phrase declarator) {
  const struct token *sign = phrase_find(declarator, "=");
  if (!slot->rank)
    return;
  struct declaration declaration = {
      slot, .shape = shape_of(walker, slot, (struct phrase){declarator.begin, sign})};
  if (sign < declarator.end && token_is(sign + 1, "{") && !sign->is_optional)
    declaration.initial = numbers_read(walker, sign + 1);
  /* Static arrays of one name share a slot, whatever their shapes. */
  bool has_twin = false;
  EACH (known, walker->post->declarations)
    has_twin |= known->slot == slot;
  for (int i = 0; i < MAX_RANK; i++) {
    struct side_words *side = &pointer_sides(slot->anchor)[i];
    const struct formula *extent = declaration.shape.values[i];
    side->declared = !has_twin || formula_equal(side->declared, extent) ? extent : NULL;
  }
  name_sides(walker, &declaration, (struct phrase){declarator.begin, sign});
  PUSH(walker->post->declarations, declaration);
}

const struct declaration *declaration_of(const struct walker *walker, struct symbol *pointer) {
  for (size_t i = walker->post->declarations.count; pointer && !pointer->owner && i-- > 0;) {
    const struct declaration *declaration = &walker->post->declarations.items[i];
    if (text_is(declaration->slot->name, pointer->name) &&
        symbol_class(declaration->slot->anchor) == symbol_class(pointer))
      return declaration;
  }
  return NULL;
}

void messages_note_call(struct walker *walker, const struct token *name) {
  bool has_one = token_is(name, "MPI_Start MPI_Wait MPI_Test MPI_Request_get_status");
  definition_read(walker, name);
  if (!has_one && !token_is(name, "MPI_Startall MPI_Waitall MPI_Waitany MPI_Waitsome MPI_Testall "
                                  "MPI_Testany MPI_Testsome"))
    return;
  struct turn turn = {position_next(walker), walker->moment,
                      handle_read(walker, argument_at(name, !has_one)),
                      token_is(name, "MPI_Start MPI_Startall")};
  turn.request.index = has_one ? turn.request.index : NULL;
  PUSH(walker->post->turns, turn);
}

static const struct acc_mpi_calls *calls_named(const struct token *name) {
  for (size_t i = 0; i < sizeof acc_mpi_calls / sizeof *acc_mpi_calls; i++)
    if (token_is(name, acc_mpi_calls[i].blocking) || token_is(name, acc_mpi_calls[i].requesting))
      return &acc_mpi_calls[i];
  return NULL;
}

static struct message message_of(struct walker *walker, const struct token *name,
                                 const struct acc_mpi_calls *calls, int number) {
  struct message message = {.has_request = token_is(name, calls->requesting),
                            .is_persistent = strstr(name->text, "_init")};
  if (message.has_request)
    message.request = handle_read(walker, argument_at(name, -1));
  if (isupper(calls->arguments[number]))
    return message;
  int at = number + (int)strcspn(calls->arguments + number, "n");
  message.count = variable_value(walker, argument_at(name, at));
  message.type = handle_read(walker, argument_at(name, at + 1));
  return message;
}

/* No receive is certain to write: its message may be short, or it may have no peer. */
static void take_buffer(struct walker *walker, const struct token *name,
                        const struct acc_mpi_calls *calls, int number) {
  int role = tolower(calls->arguments[number]);
  struct message message = message_of(walker, name, calls, number);
  const struct symbol *array = message_locate(walker, &message, argument_at(name, number));
  const struct formula *count = message.count;
  symbols pointers = {0};
  scan(walker, argument_at(name, number), &pointers);
  EACH (pointer, pointers) {
    message.access = walker->model->accesses.count;
    message.count = *pointer == array ? count : NULL;
    add_access(walker, name,
               (struct access){.base = *pointer, .reads = role != 'w', .writes = role != 'r'});
    PUSH(walker->post->messages, message);
  }
}

/* The tables that describe a subarray are only read. */
static bool take_table(struct walker *walker, const struct token *name, int number) {
  if (!token_is(name, "MPI_Type_create_subarray") || number < 1 || number > 3)
    return false;
  symbols pointers = {0};
  scan(walker, argument_at(name, number), &pointers);
  EACH (pointer, pointers)
    add_access(walker, name, (struct access){.base = *pointer, .reads = true});
  return true;
}

bool messages_take_argument(struct walker *walker, const struct token *name, int number) {
  const struct acc_mpi_calls *calls = strncmp(name->text, "MPI_", 4) ? NULL : calls_named(name);
  if (!calls || (size_t)number >= strlen(calls->arguments) ||
      !strchr("rwuRU", calls->arguments[number]))
    return take_table(walker, name, number);
  take_buffer(walker, name, calls, number);
  return true;
}

/* A turn that comes earlier in the source may be in a later iteration, where the variables of the
 * loops have moved on. */
static void repeat_at(struct model *model, struct access access, const struct turn *turn) {
  const struct frame *outer = access.position.order < turn->position.order
                                  ? frame_common(access.position.frame, turn->position.frame)
                                  : NULL;
  struct section hull = sweep_hull((struct sweep){access.section, access.position.frame, outer});
  access.layout = section_equal(&hull, &access.section) ? access.layout : NULL;
  access.section = hull;
  if (frame_loop(access.base->frame) && !(outer && frame_holds(access.base->frame, outer)))
    access.section.rank = 0;
  access.reads &= turn->starts;
  access.writes &= !turn->starts;
  access.position = turn->position;
  access.moment = turn->moment;
  if (access.reads || access.writes)
    PUSH(model->accesses, access);
}

void messages_end(struct walker *walker) {
  struct model *model = walker->model;
  EACH (message, walker->post->messages)
    message_measure(walker, message);
  EACH (message, walker->post->messages)
    EACH (turn, walker->post->turns) {
      struct access access = model->accesses.items[message->access];
      if (message->has_request && (message->is_persistent || !turn->starts) &&
          handles_may_match(message->request, turn->request) &&
          may_precede(access.position, turn->position))
        repeat_at(model, access, turn);
    }
}
