/* Runs generated programs from their scripts, and prints what they leave in their buffers.
 *
 *     batch survey|play|explain SEED...
 *
 * `survey` writes each SEED.script. `explain` is `play`, but prints each call and each element. */
#include "stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DECISIONS = 1 << 16, MARGIN = 48, GUARD = 4 };

extern const struct program *const programs[];
struct stage stage;

static const char *mode;
static unsigned long random_state;
static struct {
  long values[MOST_DECISIONS];
  size_t used, hulls; /* where the scene's hulls go, once they are known */
} script;

static unsigned long mix(unsigned long x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

long chance(long low, long high) {
  return low + (long)(mix(random_state += 0x9e3779b97f4a7c15) % (unsigned long)(high - low + 1));
}

bool is_surveying(void) { return strcmp(mode, "survey") == 0; }
static bool is_explaining(void) { return strcmp(mode, "explain") == 0; }

long decided(long value) {
  if (script.used == MOST_DECISIONS)
    abort();
  if (is_surveying())
    script.values[script.used] = value;
  return script.values[script.used++];
}

static void decide_region(struct region *region) {
  region->rows.first = decided(region->rows.first);
  region->rows.count = decided(region->rows.count);
  region->columns.first = decided(region->columns.first);
  region->columns.count = decided(region->columns.count);
}

int field_count(enum element element) { return element == CELL ? 3 : 1; }

size_t element_bytes(enum element element) {
#define AS_SIZE(name, type) sizeof(type),
  return (size_t[]){SCALAR_ELEMENTS(AS_SIZE) sizeof(struct cell)}[element];
}

static enum element type_of(const struct buffer *buffer, int field) {
  return buffer->kind.element == CELL ? (enum element[]){SHORT, DOUBLE, INT}[field]
                                      : buffer->kind.element;
}

char *field_address(const struct buffer *buffer, long row, long column, int field) {
  static const size_t offsets[] = {0, offsetof(struct cell, y), offsetof(struct cell, z)};
  long bytes = (long)element_bytes(buffer->kind.element);
  char *start = buffer->rows ? buffer->rows[row] : buffer->origin + row * stage.sizes.p * bytes;
  return start + column * bytes + offsets[field];
}

long field_get(const struct buffer *buffer, const char *address, int field) {
#define AS_LOAD(name, type)                                                                        \
  if (type_of(buffer, field) == (name))                                                            \
    return (long)*(const type *)address;
  SCALAR_ELEMENTS(AS_LOAD)
  abort();
}

void field_set(const struct buffer *buffer, char *address, int field, long value) {
#define AS_STORE(name, type)                                                                       \
  if (type_of(buffer, field) == (name))                                                            \
    *(type *)address = (type)value;
  SCALAR_ELEMENTS(AS_STORE)
}

/* Neighbours round a ring, permutations, starts of sparse rows, and noise. */
static long index_at(long place, unsigned long salt) {
  long n = stage.sizes.n, noise = (long)(mix(place + salt) >> 8), by = (long)(salt / 8 % 5);
  place = labs(place);
  long patterns[] = {(place + by) % n,  (place + n - 1) % n,        place * (2 * by + 5) % n,
                     n - 1 - place % n, place + place / 3 - by / 4, (place + noise % 3) % n,
                     noise % n,         place / 2 * 2 + noise % 2};
  return patterns[salt % 8];
}

static void fill(const struct buffer *buffer, struct region part, unsigned long salt) {
  for (long row = part.rows.first; row < part.rows.first + part.rows.count; row++)
    for (long at = part.columns.first; at < part.columns.first + part.columns.count; at++)
      for (int field = 0; field < field_count(buffer->kind.element); field++) {
        long place = row * stage.sizes.p + at, noise = (long)(mix(3 * place + field + salt) % 1000);
        field_set(buffer, field_address(buffer, row, at, field), field,
                  buffer->kind.holds_indices     ? index_at(place, salt)
                  : buffer->kind.element == UINT ? noise
                                                 : noise - 200);
      }
}

static long choose_size(int dimensions, bool is_large) {
  static const long usual[] = {0, 150, 26, 9}, large[] = {0, 90000, 330, 48};
  long top = is_large ? large[dimensions] : usual[dimensions], luck = chance(0, 15);
  if (is_large)
    return chance(top / 2, top);
  return luck == 0   ? chance(1, 4)
         : luck == 1 ? 1L << chance(2, 8 - 2 * dimensions)
         : luck < 4  ? chance(top, 3 * top)
                     : chance(5, top);
}

static void choose_sizes(int dimensions, bool is_large) {
  struct call *sizes = &stage.sizes;
  sizes->l = decided(dimensions == 3 ? choose_size(3, is_large) : chance(1, 5));
  sizes->n = decided(choose_size(dimensions, is_large));
  sizes->m = decided(dimensions == 1     ? chance(1, 9)
                     : chance(0, 3) == 0 ? sizes->n
                                         : choose_size(dimensions, is_large));
  sizes->p = decided(sizes->m + (chance(0, 1) ? 0 : chance(1, 6)));
}

/* Rows are adjacent or have gaps, and are in order, reversed or dealt alternately. */
static void lay_out_rows(struct buffer *buffer, long count) {
  long p = stage.sizes.p, pitch = p + decided(chance(0, 1) * chance(1, 5));
  long order = decided(chance(0, 3)), bytes = (long)element_bytes(buffer->kind.element);
  buffer->room = (struct region){{0, count}, {0, p}};
  buffer->memory = calloc(count * pitch, bytes);
  buffer->rows = (void **)calloc(count, sizeof *buffer->rows);
  for (long row = 0; row < count; row++) {
    long place = order == 0 ? count - 1 - row : order == 1 ? row ^ 1 : row;
    buffer->rows[row] = buffer->memory + place * pitch * bytes;
  }
}

static void lay_out_flat(struct buffer *buffer, long extent) {
  long bytes = (long)element_bytes(buffer->kind.element), before = extent + MARGIN;
  buffer->room = (struct region){{0, 1}, {-before, 5 * before}};
  buffer->memory = calloc(5 * before, bytes);
  buffer->origin = buffer->memory + before * bytes;
}

/* The hull, and a few elements round it that nothing should change. */
static struct region guarded_hull(const struct buffer *buffer) {
  struct span hull = buffer->hull.columns, room = buffer->room.columns;
  long first = most(hull.first - GUARD, room.first);
  long end = least(hull.first + hull.count + GUARD, room.first + room.count);
  return (struct region){buffer->hull.rows, {first, end - first}};
}

void scene_begin(unsigned present) {
  const struct program *program = stage.program;
  stage = (struct stage){.program = program};
  /* Large sizes give shares an interior. In a pipeline's tiny chunks they would take too long. */
  choose_sizes(program->dimensions,
               present + 1 == 1U << program->buffer_count && chance(0, 39) == 0);
  long rows = stage.sizes.n * (program->dimensions == 3 ? stage.sizes.l : 1);
  script.hulls = script.used;
  for (int i = 0; i < program->buffer_count; i++)
    decide_region(&stage.buffers[i].hull);
  for (int i = 0; i < program->buffer_count; i++) {
    struct buffer *buffer = &stage.buffers[i];
    buffer->kind = program->kinds[program->kind_of_buffer[i]];
    buffer->is_present = present >> i & 1;
    if (buffer->kind.has_rows)
      lay_out_rows(buffer, 2 * rows + 8);
    else
      lay_out_flat(buffer, program->dimensions == 1 ? rows : (rows + 3) * stage.sizes.p);
    fill(buffer, is_surveying() ? buffer->room : guarded_hull(buffer), decided(chance(0, 9999)));
  }
}

void scene_end(void) {
  size_t end = script.used;
  script.used = script.hulls;
  for (struct buffer *buffer = stage.buffers; buffer->memory; buffer++) {
    decide_region(&buffer->hull);
    scene_print((int)(buffer - stage.buffers), guarded_hull(buffer));
    free(buffer->memory);
    free((void *)buffer->rows);
  }
  script.used = end;
  survey_end_scene();
}

long scene_pitch(void) { return stage.sizes.p; }

void *scene_pointer(int buffer) {
  const struct buffer *found = &stage.buffers[buffer];
  return found->rows ? (void *)found->rows : found->origin;
}

struct region scene_hull(int buffer) { return stage.buffers[buffer].hull; }

static struct span some_of(struct span span) {
  if (span.count <= 0)
    return (struct span){0, 0};
  long count = chance(0, 2) ? chance(1, span.count) : chance(1, least(3, span.count));
  return (struct span){span.first + chance(0, span.count - count), count};
}

struct region scene_part(int buffer, bool gaps) {
  struct region part = scene_hull(buffer);
  if (gaps && !stage.buffers[buffer].rows) {
    long p = stage.sizes.p, first = (most(part.columns.first, 0) + p - 1) / p;
    part = (struct region){{first, (part.columns.first + part.columns.count) / p - first}, {0, p}};
  }
  part.rows = some_of(part.rows);
  part.columns = some_of(part.columns);
  decide_region(&part);
  return part;
}

void scene_print(int buffer, struct region part) {
  const struct buffer *found = &stage.buffers[buffer];
  unsigned long hash = 0;
  for (long row = part.rows.first; row < part.rows.first + part.rows.count; row++)
    for (long at = part.columns.first; at < part.columns.first + part.columns.count; at++)
      for (int field = 0; field < field_count(found->kind.element); field++) {
        long value = field_get(found, field_address(found, row, at, field), field);
        hash = mix(hash + value + 1);
        if (is_explaining())
          printf("buffer %d [%ld][%ld].%d = %ld\n", buffer, row, at, field, value);
      }
  printf("buffer %d %lx\n", buffer, hash);
}

void scene_change(int buffer, struct region part) {
  fill(&stage.buffers[buffer], part, decided(chance(0, 9999)));
}

void scene_swap(int one, int other) {
  for (struct call *call = stage.sites; call < stage.sites + MOST_SITES; call++)
    for (struct argument *array = call->arrays; array < call->arrays + MOST_ARRAYS; array++)
      if (array->buffer == one || array->buffer == other)
        array->buffer = one + other - array->buffer;
}

static void explain_call(int site, const struct kernel *kernel, const struct call *call) {
  printf("site %d: l=%ld n=%ld m=%ld p=%ld s=%ld o=%ld h=%ld", site, call->l, call->n, call->m,
         call->p, call->s, call->o, call->h);
  for (int i = 0; i < kernel->array_count; i++) {
    const struct argument *array = &call->arrays[i];
    printf(" %c=(u%ld%+ld)[%ld:%ld][%ld:%ld]", 'a' + i, array->buffer, array->shift,
           array->region.rows.first, array->region.rows.count, array->region.columns.first,
           array->region.columns.count);
  }
  putchar('\n');
}

void scene_launch(int site, const struct kernel *kernel) {
  struct call *call = &stage.sites[site];
  if (!decided(is_surveying() && survey_choose(kernel, call)))
    return;
  long *scalars[] = {&call->l, &call->n, &call->m, &call->p, &call->s, &call->o, &call->h};
  for (size_t i = 0; i < sizeof scalars / sizeof *scalars; i++)
    *scalars[i] = decided(*scalars[i]);
  for (struct argument *array = call->arrays; array < call->arrays + kernel->array_count; array++) {
    array->buffer = decided(array->buffer);
    array->shift = decided(array->shift);
    decide_region(&array->region);
    const struct buffer *buffer = &stage.buffers[array->buffer];
    array->pointer =
        buffer->rows ? (void *)buffer->rows : field_address(buffer, 0, array->shift, 0);
  }
  if (is_explaining())
    explain_call(site, kernel, call);
  kernel->run(call);
}

void scene_report(long value) { printf("result %ld\n", value); }

/* Reads or writes the whole script. */
static bool move_script(int seed, bool writes) {
  char path[32];
  snprintf(path, sizeof path, "%d.script", seed);
  FILE *file = fopen(path, writes ? "wb" : "rb");
  if (!file)
    return false;
  size_t moved = writes ? fwrite(script.values, sizeof(long), script.used, file)
                        : fread(script.values, sizeof(long), MOST_DECISIONS, file);
  return fclose(file) == 0 && moved;
}

static bool run(const struct program *program) {
  if (!is_surveying() && !move_script(program->seed, false))
    return false;
  printf("program %d\n", program->seed);
  fflush(stdout);
  stage.program = program;
  random_state = mix(program->seed);
  script.used = 0;
  program->run();
  return !is_surveying() || move_script(program->seed, true);
}

int main(int count, char **words) {
  mode = words[1];
  for (int i = 2; i < count; i++)
    for (const struct program *const *program = programs; *program; program++)
      if ((*program)->seed == strtol(words[i], NULL, 10) && !run(*program)) {
        perror(words[i]);
        return 1;
      }
  return 0;
}
