/* A flat array that the program indexes as `p[(i * ny + j) * nz + k]`, seen with a subscript for
 * each of its loops. A face or a column of it is then one subarray, of a pointer to its rows. */
#ifndef ACCCLUSTER_ADVISOR_GRID_H
#define ACCCLUSTER_ADVISOR_GRID_H

#include "transfers/family.h"

/* Null unless the subscripts of some kernel give the family's arrays two dimensions or more. */
const struct grid *grid_find(const struct family *family);

/* The elements of one of the model's accesses, or of a flat section at a place. The rank is 0
 * unless they are proved to stay within their rows. */
struct section grid_access(const struct grid *grid, const struct access *access);
struct section grid_section(const struct grid *grid, struct section flat,
                            const struct frame *frame);

/* Whether the section has all of each dimension but the first. */
bool grid_has_rows(const struct grid *grid, struct section section);

#endif
