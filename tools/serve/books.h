/* What the registry keeps. Private to registry.c, which changes it, and table.c, which shows it. */
#ifndef ACCCLUSTER_SERVE_BOOKS_H
#define ACCCLUSTER_SERVE_BOOKS_H

#include "admission.h"
#include "banker.h"
#include "registry.h"

struct variable {
  struct lodging lodging; /* first, so that it leads to the variable */
  int64_t handle, size;
  char *name;
};

struct job {
  struct account account;
  int ranks;
};

struct client {
  struct tenant tenant; /* first, likewise */
  struct loan loan;
  struct hello hello;
  const struct key *key;
  struct job *job;
  struct variable **variables; /* by handle, with nulls */
  size_t variable_capacity;
  struct variable *newest; /* the loan is for it */
  int64_t bytes;           /* the sizes of them all */
  int bell;
  struct note *outbox;
  size_t sent_count, note_count, note_capacity;
  TAILQ_ENTRY(client) all;
};

struct books {
  struct limits limits;
  char *device;
  struct admission admission;
  struct banker banker;
  TAILQ_HEAD(, client) clients;
  int64_t launches_admitted, bytes_evicted;
};

/* The caller frees it. */
char *table_json(const struct books *books);

#endif
