/* Draws calls of a kernel until one is valid OpenACC with an exact result.
 *
 * It runs the kernel's twin on the real data, and then undoes the writes. So subscripts and
 * conditions can be anything, and data clauses can be as tight as the launch allows. */
#include "survey.h"
#include "stage.h"

#include <setjmp.h>
#include <stdlib.h>

enum {
  ATTEMPTS = 24,
  DEEPEST = 6,
  MOST_STEPS = 1 << 20, /* so that no sum of small terms can round or overflow */
  LARGEST_VALUE = 1 << 22,
};

struct view {
  struct buffer *buffer;
  int needs;
  long shift, written;
  struct region touched;
};

/* Iterations are numbered in order across all loops, so old marks never need clearing. */
struct marks {
  unsigned write[DEEPEST], read[DEEPEST], atomic[DEEPEST]; /* the loop's first iteration to do so */
  unsigned saved; /* the last attempt that saved the value */
};

struct undo {
  struct buffer *buffer;
  char *address;
  int field;
  long value;
};

static struct view views[MOST_ARRAYS];
static struct marks *marks_of[MOST_BUFFERS];
static struct undo undos[MOST_STEPS];
static struct {
  unsigned first, current;
} loops[DEEPEST];
static unsigned iteration, attempt;
static long depth, steps, step_limit, undo_count;
static jmp_buf invalid;

void survey_require(bool holds) {
  if (!holds)
    longjmp(invalid, 1);
}

struct view *survey_view(int array) { return &views[array]; }
void survey_step(void) { survey_require(++steps < step_limit); }
void survey_leave(void) { depth--; }

void survey_enter(void) {
  survey_require(depth < DEEPEST);
  loops[depth++].first = ++iteration;
}

void survey_next(void) {
  survey_step();
  loops[depth - 1].current = ++iteration;
}

static bool holds(struct span span, __int128 at) {
  return span.first <= at && at < span.first + span.count;
}

static void include(struct span *span, struct span more) {
  if (!more.count)
    return;
  long end = span->count ? most(span->first + span->count, more.first + more.count)
                         : more.first + more.count;
  span->first = span->count ? least(span->first, more.first) : more.first;
  span->count = end - span->first;
}

static void check_independence(struct marks *marks, enum access access) {
  for (int level = 0; level < depth; level++) {
    unsigned first = loops[level].first, current = loops[level].current;
    unsigned *write = &marks->write[level], *read = &marks->read[level],
             *atomic = &marks->atomic[level];
    survey_require(*write < first || *write == current);
    survey_require(access == READ || *read < first || *read == current);
    survey_require(access == ATOMIC || *atomic < first || *atomic == current);
    unsigned *own = access == READ ? read : access == ATOMIC ? atomic : write;
    if (*own < first)
      *own = current;
  }
}

static struct marks *marks_at(const struct buffer *buffer, long row, long column, int field) {
  struct marks **marks = &marks_of[buffer - stage.buffers];
  struct region room = buffer->room;
  long fields = field_count(buffer->kind.element);
  if (!*marks)
    *marks = calloc(room.rows.count * room.columns.count * fields, sizeof **marks);
  return *marks + (row * room.columns.count + column - room.columns.first) * fields + field;
}

void *survey_touch(struct view *view, enum access access, __int128 row, __int128 column,
                   int field) {
  struct buffer *buffer = view->buffer;
  survey_step();
  if (view->needs & WHOLE_ROWS) {
    survey_require(holds((struct span){0, stage.sizes.p}, column));
    column += row * stage.sizes.p;
    row = 0;
  }
  survey_require(holds(buffer->room.rows, row) &&
                 holds(buffer->room.columns, column + view->shift));
  include(&view->touched.rows, (struct span){(long)row, 1});
  include(&view->touched.columns, (struct span){(long)column, 1});
  struct marks *marks = marks_at(buffer, (long)row, (long)column + view->shift, field);
  check_independence(marks, access);
  char *address = field_address(buffer, (long)row, (long)column + view->shift, field);
  long value = field_get(buffer, address, field);
  survey_require(access == WRITE || labs(value) <= LARGEST_VALUE);
  if (access & WRITE && marks->saved != attempt) {
    marks->saved = attempt;
    undos[undo_count++] = (struct undo){buffer, address, field, value};
    view->written++;
  }
  return address;
}

static long round_down(long number, long unit) { return number - (number % unit + unit) % unit; }

/* Gives the argument the region for its clause, and returns that in the buffer's own terms. */
static struct region settle(const struct view *view, struct argument *argument) {
  const struct buffer *buffer = view->buffer;
  struct region region = view->touched;
  struct span *columns = &region.columns, room = buffer->room.columns;
  long p = stage.sizes.p;
  bool is_exact = view->needs & COPIED_OUT && !buffer->is_present;
  survey_require(columns->count || !(view->needs & IMPLICIT));
  if (!columns->count)
    return argument->region = region;
  /* With no clause, a pointer must be the one that was mapped, or lead to present data. */
  if (view->needs & IMPLICIT && view->shift)
    include(columns, (struct span){0, 1});
  if (view->needs & WHOLE_ROWS) {
    include(columns, (struct span){round_down(columns->first, p), 1});
    columns->count = round_down(columns->count + p - 1, p);
  } else if (buffer->rows && !is_exact && chance(0, 3)) {
    *columns = room;
  } else if (!buffer->rows && !is_exact && chance(0, 2) == 0) {
    include(columns, (struct span){columns->first - chance(0, 3), columns->count + chance(0, 6)});
  }
  survey_require(!is_exact || view->written == region.rows.count * columns->count *
                                                   field_count(buffer->kind.element));
  argument->region = region;
  if (view->needs & WHOLE_ROWS)
    argument->region = (struct region){{columns->first / p, columns->count / p}, {0, p}};
  columns->first += view->shift;
  survey_require(holds(room, columns->first) && holds(room, columns->first + columns->count - 1));
  return region;
}

static bool may_bind(const struct kernel *kernel, const struct call *call, int i) {
  const struct buffer *buffer = &stage.buffers[call->arrays[i].buffer];
  for (int other = 0; other < i; other++)
    if (call->arrays[other].buffer == call->arrays[i].buffer &&
        ((kernel->arrays[i].needs | kernel->arrays[other].needs) & UNALIASED ||
         (buffer->rows && !buffer->is_present)))
      return false;
  return stage.program->kind_of_buffer[call->arrays[i].buffer] == kernel->arrays[i].kind &&
         (buffer->is_present || !(kernel->arrays[i].needs & PRESENT));
}

static void survey(const struct kernel *kernel, struct call *call) {
  for (int i = 0; i < kernel->array_count; i++) {
    survey_require(may_bind(kernel, call, i));
    views[i] = (struct view){.buffer = &stage.buffers[call->arrays[i].buffer],
                             .needs = kernel->arrays[i].needs,
                             .shift = call->arrays[i].shift};
  }
  kernel->survey(call);
  for (long i = 0; i < undo_count; i++)
    survey_require(labs(field_get(undos[i].buffer, undos[i].address, undos[i].field)) <=
                   LARGEST_VALUE);
  struct region regions[MOST_ARRAYS];
  for (int i = 0; i < kernel->array_count; i++)
    regions[i] = settle(&views[i], &call->arrays[i]);
  for (int i = 0; i < kernel->array_count; i++) {
    include(&views[i].buffer->hull.rows, regions[i].rows);
    include(&views[i].buffer->hull.columns, regions[i].columns);
  }
}

static bool is_valid(const struct kernel *kernel, struct call *call) {
  attempt++;
  depth = steps = undo_count = 0;
  step_limit = least(MOST_STEPS, 20000 + 200 * call->l * call->n * call->m);
  volatile bool valid = false;
  if (!setjmp(invalid)) {
    survey(kernel, call);
    valid = true;
  }
  for (const struct undo *undo = undos; undo < undos + undo_count; undo++)
    field_set(undo->buffer, undo->address, undo->field, undo->value);
  return valid;
}

static bool is_taken(const struct call *call, int i) {
  for (int other = 0; other < i; other++)
    if (call->arrays[other].buffer == call->arrays[i].buffer)
      return true;
  return false;
}

static void draw_arrays(const struct kernel *kernel, struct call *call) {
  bool aliases = chance(0, 4) == 0;
  for (int i = 0; i < kernel->array_count; i++) {
    struct argument *array = &call->arrays[i];
    for (int tries = 0; tries < 8 * MOST_BUFFERS; tries++) {
      array->buffer = chance(0, stage.program->buffer_count - 1);
      if (may_bind(kernel, call, i) && (aliases || !is_taken(call, i)))
        break;
    }
    long shifts[] = {chance(-3, 3), call->p, call->n / 2,
                     call->n * (stage.program->dimensions > 1 ? call->p : 1)};
    bool stays = stage.buffers[array->buffer].rows || chance(0, is_taken(call, i) ? 1 : 7);
    array->shift = stays ? 0 : shifts[chance(0, 3)];
  }
}

static void draw_scalars(struct call *call) {
  call->s = chance(1, 3);
  call->o = chance(-2, 3);
  call->h = chance(0, 2);
  call->n = chance(0, 9) ? stage.sizes.n : chance(1, stage.sizes.n);
  call->m = chance(0, 9) ? stage.sizes.m : chance(1, stage.sizes.m);
}

bool survey_choose(const struct kernel *kernel, struct call *call) {
  for (int tries = 0; tries < ATTEMPTS; tries++) {
    bool is_new = tries || !call->n;
    if (is_new)
      *call = stage.sizes;
    if (is_new || chance(0, 3) == 0)
      draw_scalars(call);
    if (is_new)
      draw_arrays(kernel, call);
    if (is_valid(kernel, call))
      return true;
    tries += (int)(steps / (MOST_STEPS / 8));
  }
  return false;
}

void survey_end_scene(void) {
  for (int i = 0; i < MOST_BUFFERS; i++) {
    free(marks_of[i]);
    marks_of[i] = NULL;
  }
}
