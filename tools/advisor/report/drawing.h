/* Draws which elements of an array moved, and which were needed, as SVG for the page. */
#ifndef ACCCLUSTER_ADVISOR_DRAWING_H
#define ACCCLUSTER_ADVISOR_DRAWING_H

#include "report/legs.h"

#include <stdio.h>

/* What is true of the elements in one cell. */
enum shade { SHADE_IDLE, SHADE_WASTED, SHADE_MIXED, SHADE_USED, SHADE_MISSING, SHADES };

struct shade_words {
  const char *class, *meaning;
};
extern const struct shade_words shade_words[SHADES];

/* One figure for up to two dimensions, and for more, a view along each of the last three. */
void draw_leg(FILE *out, const struct picture *picture, const struct leg *leg);

#endif
