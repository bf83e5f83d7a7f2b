/* The state of the scene under way, which scene.c and survey.c share. */
#ifndef HUNT_STAGE_H
#define HUNT_STAGE_H

#include "scene.h"

#include <stdbool.h>
#include <stddef.h>

struct buffer {
  struct kind kind;
  bool is_present;
  struct region room; /* the subscripts that exist */
  struct region hull;
  char *memory, *origin;
  void **rows;
};

struct stage {
  const struct program *program;
  struct call sizes;
  struct buffer buffers[MOST_BUFFERS + 1]; /* the last has no memory */
  struct call sites[MOST_SITES];           /* `n` is 0 before a site's first call */
};

extern struct stage stage;

/* A number from `low` to `high`. Only a survey may depend on it; see `decided`. */
long chance(long low, long high);
bool is_surveying(void);
/* A survey adds the value to the script. Any other run ignores it, and gets the script's. */
long decided(long value);

int field_count(enum element element);
size_t element_bytes(enum element element);
/* Of the field's first byte. A flat buffer's rows have the pitch's length. */
char *field_address(const struct buffer *buffer, long row, long column, int field);
long field_get(const struct buffer *buffer, const char *address, int field);
void field_set(const struct buffer *buffer, char *address, int field, long value);

/* Finds a valid call, like `*call` if it can, and adds what that touches to the buffers' hulls. */
bool survey_choose(const struct kernel *kernel, struct call *call);
void survey_end_scene(void);

#endif
