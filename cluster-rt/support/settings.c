#include "support/settings.h"

#include <ctype.h>
#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define OUR_PREFIX "ACCCLUSTER_"

struct variable {
  const char *name;
  size_t field;
  bool (*parse)(const struct variable *variable, const char *text, void *field);
  const char *expected;   /* for a variable that has no choices */
  const char *choices[8]; /* in the order of the field's enumeration */
};

static bool parse_choice(const struct variable *variable, const char *text, void *field) {
  for (int64_t i = 0; variable->choices[i]; i++)
    if (strcasecmp(text, variable->choices[i]) == 0) {
      *(int64_t *)field = i;
      return true;
    }
  return false;
}

/* Returns what follows the digits, or null. */
static const char *read_digits(const char *text, int64_t *value) {
  char *rest = NULL;
  errno = 0;
  *value = strtoll(text, &rest, 10);
  return isdigit((unsigned char)*text) && !errno ? rest : NULL;
}

static bool parse_number(const struct variable *variable, const char *text, void *field) {
  (void)variable;
  const char *rest = read_digits(text, field);
  return rest && !*rest;
}

enum { MILLION = 1000000 };

/* Such as 1.5; strtod would follow the locale. Returns what follows, or null. */
static const char *read_decimal(const char *text, int64_t *whole, int64_t *millionths) {
  *millionths = 0;
  text = read_digits(text, whole);
  if (text && *text == '.')
    for (int64_t place = MILLION / 10; isdigit((unsigned char)*++text); place /= 10)
      *millionths += (*text - '0') * place;
  return text;
}

bool settings_size(const char *text, int64_t *bytes) {
  static const char units[] = "KMGT";
  int64_t millionths = 0;
  const char *rest = read_decimal(text, bytes, &millionths);
  if (!rest || !*rest)
    return rest && *bytes && !strchr(text, '.');
  const char *unit = strchr(units, toupper((unsigned char)*rest));
  if (!unit || rest[1])
    return false;
  int64_t scale = (int64_t)1 << (10 * (unit - units + 1));
  if (__builtin_mul_overflow(*bytes, scale, bytes))
    return false;
  *bytes += millionths * scale / MILLION;
  return *bytes > 0;
}

static bool parse_size(const struct variable *variable, const char *text, void *field) {
  (void)variable;
  return settings_size(text, field);
}

static bool parse_pipeline(const struct variable *variable, const char *text, void *field) {
  int64_t *chunk = field;
  *chunk = strcasecmp(text, "off") == 0 ? PIPELINE_OFF : PIPELINE_AUTO;
  return *chunk == PIPELINE_OFF || strcasecmp(text, "auto") == 0 ||
         (parse_number(variable, text, field) && *chunk > 0);
}

static bool is_tile_side(int64_t side) { return 0 < side && side <= 32 && !(side & (side - 1)); }

static bool parse_tile(const struct variable *variable, const char *text, void *field) {
  struct acc_tile *tile = field;
  const char *rest = read_digits(text, &tile->x);
  return rest && tolower((unsigned char)*rest) == 'x' &&
         parse_number(variable, rest + 1, &tile->y) && is_tile_side(tile->x) &&
         is_tile_side(tile->y);
}

static bool parse_text(const struct variable *variable, const char *text, void *field) {
  (void)variable;
  *(const char **)field = text;
  return true;
}

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t"); }

/* In thousandths. Returns what follows, or null. */
static const char *read_weight(const char *text, int64_t *weight) {
  enum { PRECISION = 1000, HEAVIEST = MILLION };
  int64_t millionths = 0;
  text = read_decimal(skip_blanks(text), weight, &millionths);
  if (!text || *weight > HEAVIEST)
    return NULL;
  *weight = *weight * PRECISION + millionths * PRECISION / MILLION;
  return *weight ? skip_blanks(text) : NULL;
}

int settings_weights(const char *text, int64_t *sums, int capacity) {
  int64_t sum = sums[0] = 0, weight = 0;
  for (int count = 1; (text = read_weight(text, &weight)); count++) {
    sum += weight;
    if (count <= capacity)
      sums[count] = sum;
    if (!*text)
      return count;
    if (*text++ != ',')
      break;
  }
  return 0;
}

static bool parse_weights(const struct variable *variable, const char *text, void *field) {
  int64_t zero = 0;
  return (strcasecmp(text, "auto") == 0 || settings_weights(text, &zero, 0)) &&
         parse_text(variable, text, field);
}

#define FIELD(name) offsetof(struct settings, name)
static const struct variable variables[] = {
    {"ACC_DEVICE_TYPE", FIELD(device_type), parse_choice,
     .choices = {"default", "not_host", "gpu", "nvidia", "radeon", "cpu", "host"}},
    {"ACC_DEVICE_NUM", FIELD(device_number), parse_number,
     .expected = "a device's number, counting from 0"},
    {"ACCCLUSTER_CACHE", FIELD(cache), parse_text, .expected = "a folder, or off"},
    {"ACCCLUSTER_DB", FIELD(database), parse_text, .expected = "a path"},
    {"ACCCLUSTER_DEVICE_MEMORY", FIELD(device_memory), parse_size,
     .expected = "a size in bytes, or with K, M, G or T, such as 64M or 1.5G"},
    {"ACCCLUSTER_KEY_FILE", FIELD(key_file), parse_text, .expected = "a path"},
    {"ACCCLUSTER_MPI", FIELD(mpi), parse_choice, .choices = {"auto", "program", "runtime"}},
    {"ACCCLUSTER_MPI_TIMEOUT", FIELD(mpi_timeout), parse_number,
     .expected = "a whole number of seconds, or 0 for none"},
    {"ACCCLUSTER_EXCHANGE", FIELD(exchange), parse_choice, .choices = {"auto", "steps", "at-once"}},
    {"ACCCLUSTER_PIPELINE", FIELD(pipeline), parse_pipeline,
     .expected = "auto, off, or the iterations in one chunk"},
    {"ACCCLUSTER_PRINT_BUFFER", FIELD(print_buffer), parse_size,
     .expected = "a size in bytes, or with K, M, G or T, such as 64M or 1.5G"},
    {"ACCCLUSTER_SCHEDULE", FIELD(schedule), parse_choice, .choices = {"auto", "cpu", "gpu"}},
    {"ACCCLUSTER_SERVER", FIELD(server), parse_text, .expected = "an address"},
    {"ACCCLUSTER_SPECIALISE", FIELD(specialise), parse_choice,
     .choices = {"auto", "always", "never"}},
    {"ACCCLUSTER_SPLIT", FIELD(split), parse_choice, .choices = {"auto", "always", "never"}},
    {"ACCCLUSTER_STATS", FIELD(stats), parse_text, .expected = "a path, or - for a table"},
    {"ACCCLUSTER_TILE", FIELD(tile), parse_tile,
     .expected = "two powers of two up to 32, such as 1x4"},
    {"ACCCLUSTER_TRACE", FIELD(trace), parse_text, .expected = "a path, or - for standard error"},
    {"ACCCLUSTER_WEIGHTS", FIELD(weights), parse_weights,
     .expected = "auto, or a number from 0.001 to 1000000 for each rank, such as 2,1,1"},
};
enum { VARIABLE_COUNT = sizeof variables / sizeof *variables };

static bool is_ours(const char *name) { return strncmp(name, OUR_PREFIX, strlen(OUR_PREFIX)) == 0; }

static const struct variable *find_variable(const char *name, size_t length) {
  for (int i = 0; i < VARIABLE_COUNT; i++)
    if (strlen(variables[i].name) == length && strncmp(variables[i].name, name, length) == 0)
      return &variables[i];
  return NULL;
}

static void report_name(FILE *errors, const char *name, size_t length) {
  fprintf(errors, "acccluster: error: %.*s is not a known variable; the valid ones are",
          (int)length, name);
  for (int i = 0; i < VARIABLE_COUNT; i++)
    fprintf(errors, "%s %s", i ? "," : "", variables[i].name);
  fputc('\n', errors);
}

static void report_value(FILE *errors, const struct variable *variable, const char *text) {
  fprintf(errors, "acccluster: error: %s is '%s'; it must be %s", variable->name, text,
          variable->expected ? variable->expected : "one of");
  for (int i = 0; variable->choices[i]; i++)
    fprintf(errors, "%s %s", i ? "," : "", variable->choices[i]);
  fputc('\n', errors);
}

static bool parse_entry(struct settings *settings, const char *entry, FILE *errors) {
  size_t length = strcspn(entry, "=");
  const char *text = entry + length + (entry[length] == '=');
  const struct variable *variable = find_variable(entry, length);
  if (!variable && is_ours(entry)) {
    report_name(errors, entry, length);
    return false;
  }
  if (!variable || !*text || variable->parse(variable, text, (char *)settings + variable->field))
    return true;
  report_value(errors, variable, text);
  return false;
}

bool settings_parse(struct settings *settings, char *const *environment, FILE *errors) {
  *settings = (struct settings){.device_number = -1};
  for (; environment && *environment; environment++)
    if (!parse_entry(settings, *environment, errors))
      return false;
  return true;
}

int64_t settings_device_type(const char *name) {
  static const char prefix[] = "acc_device_", variable[] = "ACC_DEVICE_TYPE";
  if (strncasecmp(name, prefix, strlen(prefix)) == 0)
    name += strlen(prefix);
  int64_t type = strcasecmp(name, "multicore") == 0 ? DEVICE_CPU : -1;
  parse_choice(find_variable(variable, strlen(variable)), name, &type);
  return type;
}
