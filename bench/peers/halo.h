/* A stencil step that hides its exchange: the edges are computed first, and go to the neighbours
 * through pinned memory while the device computes the interior. */
#ifndef PEERS_HALO_H
#define PEERS_HALO_H

#include "kernel.h"

struct halo {
  int side_count; /* the neighbours that this rank has */
  int bytes;      /* of one message */
  struct rows interior;
  struct side {
    int neighbour;
    struct rows edge; /* this rank's rows that the neighbour reads */
    int first_ghost;  /* the neighbour's rows that this rank reads */
    void *outgoing, *incoming;
  } sides[2];
};

/* For a kernel that writes `band`. Every rank must have twice `depth` rows, and the edges of a
 * block must lie in its band. */
struct halo halo_new(const struct job *job, int depth, struct rows band);

/* Runs the kernel over the band and refreshes the halo of `written`. It blocks until the
 * neighbours' edges have arrived, but not for the interior. */
void halo_step(const struct job *job, const struct halo *halo, const struct kernel *kernel,
               struct matrix written);

#endif
