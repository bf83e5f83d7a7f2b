/* The resource table, in the JSON that docs/serve.md describes. */
#include "books.h"

#include <jansson.h>
#include <string.h>

enum { TABLE_VERSION = 1 };

/* From 1, in whichever queue it is; 0 in none. */
static int place_of(const struct books *books, const struct client *client) {
  int place = 0;
  for (const struct tenant *tenant = TAILQ_FIRST(&books->admission.queue);
       client->tenant.is_waiting && tenant != &client->tenant;
       tenant = TAILQ_NEXT(tenant, in_queue))
    place++;
  for (const struct loan *loan = TAILQ_FIRST(&books->banker.queue);
       client->loan.account && loan != &client->loan; loan = TAILQ_NEXT(loan, in_queue))
    place++;
  return place + (client->tenant.is_waiting || client->loan.account);
}

static json_t *variable_json(const struct client *client, const struct variable *variable) {
  const struct lodging *lodging = &variable->lodging;
  /* A description is quoted for the sake of messages. */
  size_t length = strlen(variable->name);
  size_t quotes = length > 2 && variable->name[0] == '\'' && variable->name[length - 1] == '\'';
  bool is_resident = lodging->residence != ABSENT;
  return json_pack("{ss% sI sb sI sb}", "name", variable->name + quotes, length - 2 * quotes,
                   "bytes", (json_int_t)variable->size, "resident", is_resident, "resident_bytes",
                   (json_int_t)(is_resident ? lodging->bytes : 0), "waiting",
                   lodging->is_wanted || (client->loan.account && variable == client->newest));
}

static json_t *client_json(const struct books *books, const struct client *client) {
  json_t *variables = json_array();
  for (size_t i = 0; i < client->variable_capacity; i++)
    if (client->variables[i])
      json_array_append_new(variables, variable_json(client, client->variables[i]));
  int place = place_of(books, client);
  const char *awaited = client->loan.account ? "host memory" : "device memory";
  return json_pack("{ss ss? so? ss? so}", "name", client->hello.name, "key",
                   client->key ? client->key->name : NULL, "place",
                   place ? json_integer(place) : NULL, "waits_for", place ? awaited : NULL,
                   "variables", variables);
}

char *table_json(const struct books *books) {
  json_t *clients = json_array();
  const struct client *client;
  TAILQ_FOREACH (client, &books->clients, all)
    json_array_append_new(clients, client_json(books, client));
  json_t *table = json_pack(
      "{si ss sI sI sI sI sI sI sI so}", "version", TABLE_VERSION, "device", books->device,
      "memory", (json_int_t)books->limits.memory, "memory_used", (json_int_t)books->admission.used,
      "host_memory", (json_int_t)books->limits.host_memory, "host_memory_used",
      (json_int_t)books->banker.lent, "job_memory", (json_int_t)books->limits.job_memory,
      "admissions", (json_int_t)books->launches_admitted, "evicted_bytes",
      (json_int_t)books->bytes_evicted, "clients", clients);
  char *text = json_dumps(table, JSON_COMPACT);
  json_decref(table);
  return text;
}
