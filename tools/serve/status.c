/* Asks a server for its table, and prints it. */
#include "support/integers.h"
#include "support/memory.h"
#include "verbs.h"
#include "wire/line.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TABLE_BYTES = 1 << 30, WIDEST_COLUMN = 60 };

static json_t *fetch(const char *address) {
  static struct line line;
  fail_if(line_open(&line, address, getenv("ACCCLUSTER_KEY_FILE"),
                    (struct hello){PROTOCOL_VERSION, PURPOSE_STATUS, .name = "status"}));
  size_t bytes = smaller(larger(stream_get_word(&line.stream), 1), MOST_TABLE_BYTES);
  char *text = allocate_raw(bytes);
  if (!stream_get(&line.stream, text, bytes))
    fail_if(line_explain(&line));
  json_t *table = json_loadb(text, bytes, 0, NULL);
  free(text);
  if (!table)
    fail("the server at %s sent a table that is not JSON", line.address.text);
  return table;
}

static const char *text_in(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "-";
}

static json_int_t number_in(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

struct size_text {
  char text[32];
};

static struct size_text size_in(const json_t *object, const char *key) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  json_int_t bytes = number_in(object, key);
  int unit = 0;
  for (json_int_t rest = bytes; rest >= 1024; rest /= 1024)
    unit++;
  double size = ldexp((double)bytes, -10 * unit);
  struct size_text result;
  snprintf(result.text, sizeof result.text, "%.*f %s", unit > 0, size, units[unit]);
  return result;
}

struct widths {
  int client, key, variable;
};

static int widen(int width, const json_t *items, const char *key) {
  for (size_t i = 0; i < json_array_size(items); i++)
    width = (int)larger(width, (int64_t)strlen(text_in(json_array_get(items, i), key)));
  return (int)smaller(width, WIDEST_COLUMN);
}

static void print_row(struct widths widths, const char *client, const char *key,
                      const char *variable, const char *size, const char *resident,
                      const char *queue) {
  printf("%-*s  %-*s  %-*s  %10s  %-8s  %s\n", widths.client, client, widths.key, key,
         widths.variable, variable, size, resident, queue);
}

static void print_client(struct widths widths, const json_t *client) {
  const char *name = text_in(client, "name"), *key = text_in(client, "key");
  const json_t *variables = json_object_get(client, "variables");
  char place[64];
  snprintf(place, sizeof place, "%lld, for %s", number_in(client, "place"),
           text_in(client, "waits_for"));
  for (size_t i = 0; i < json_array_size(variables); i++) {
    const json_t *variable = json_array_get(variables, i);
    print_row(widths, name, key, text_in(variable, "name"), size_in(variable, "bytes").text,
              json_is_true(json_object_get(variable, "resident")) ? "yes" : "no",
              json_is_true(json_object_get(variable, "waiting")) ? place : "-");
  }
  if (!json_array_size(variables))
    print_row(widths, name, key, "-", "-", "-", "-");
}

static void print_table(const json_t *table) {
  printf("%s\ndevice memory: %s of %s\nhost memory:   %s of %s\n\n", text_in(table, "device"),
         size_in(table, "memory_used").text, size_in(table, "memory").text,
         size_in(table, "host_memory_used").text, size_in(table, "host_memory").text);
  const json_t *clients = json_object_get(table, "clients");
  if (!json_array_size(clients)) {
    puts("There are no clients.");
    return;
  }
  struct widths widths = {widen(sizeof "client" - 1, clients, "name"),
                          widen(sizeof "key" - 1, clients, "key"), sizeof "variable" - 1};
  for (size_t i = 0; i < json_array_size(clients); i++)
    widths.variable =
        widen(widths.variable, json_object_get(json_array_get(clients, i), "variables"), "name");
  print_row(widths, "client", "key", "variable", "size", "resident", "queue");
  for (size_t i = 0; i < json_array_size(clients); i++)
    print_client(widths, json_array_get(clients, i));
}

void show_status(const struct options *options) {
  const char *address = options->operand ? options->operand : options->listen;
  address = address ? address : getenv("ACCCLUSTER_SERVER");
  json_t *table = fetch(address && *address ? address : "unix:");
  if (options->as_json) {
    json_dumpf(table, stdout, JSON_INDENT(2));
    putchar('\n');
  } else {
    print_table(table);
  }
  json_decref(table);
}
