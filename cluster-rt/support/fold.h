/* A sequence of records, with its repetitions folded into loops. It is built for what a time loop
 * does: the same few records again and again, each word constant or changing by a constant. Nothing
 * is lost, and the size follows the loops' structure, not their counts.
 *
 * A term is a kind, a length, and that many words. A loop has kind 0, and its words are a count,
 * the terms of its first round, and for each word of those, what a round adds to it. */
#ifndef ACCCLUSTER_SUPPORT_FOLD_H
#define ACCCLUSTER_SUPPORT_FOLD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* {0} is empty. */
struct fold {
  int64_t *words;
  size_t count, capacity;
  size_t *starts; /* of the terms that are in no loop */
  size_t term_count, term_capacity;
};

/* The kind is not 0. */
void fold_add(struct fold *fold, int64_t kind, const int64_t *words, size_t count);
void fold_free(struct fold *fold);

/* Calls `visit` for each record in order. Returns false as soon as that does, or if the words are
 * malformed. */
typedef bool fold_visitor(void *context, int64_t kind, const int64_t *words, size_t count);
bool fold_visit(const int64_t *words, size_t count, fold_visitor *visit, void *context);

#endif
