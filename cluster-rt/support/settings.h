/* The environment variables. */
#ifndef ACCCLUSTER_SUPPORT_SETTINGS_H
#define ACCCLUSTER_SUPPORT_SETTINGS_H

#include "acccluster/abi.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum device_type {
  DEVICE_DEFAULT,
  DEVICE_NOT_HOST,
  DEVICE_GPU,
  DEVICE_NVIDIA,
  DEVICE_RADEON,
  DEVICE_CPU,
  DEVICE_HOST,
};
enum split_mode { SPLIT_AUTO, SPLIT_ALWAYS, SPLIT_NEVER };
enum exchange_mode { EXCHANGE_AUTO, EXCHANGE_STEPS, EXCHANGE_AT_ONCE };
enum specialise_mode { SPECIALISE_AUTO, SPECIALISE_ALWAYS, SPECIALISE_NEVER };
enum { PIPELINE_AUTO = 0, PIPELINE_OFF = -1 };
enum schedule_style { STYLE_AUTO, STYLE_CPU, STYLE_GPU };

struct settings {
  int64_t device_type;   /* enum device_type */
  int64_t device_number; /* negative: a node's ranks take the devices in turn */
  int64_t device_memory; /* bytes a rank; 0: all that the device has */
  int64_t schedule;      /* enum schedule_style */
  int64_t pipeline;      /* one of those two, or the iterations in a chunk */
  int64_t specialise;    /* enum specialise_mode */
  struct acc_tile tile;  /* {0}: each kernel's own */
  int64_t split;         /* enum split_mode */
  int64_t exchange;      /* enum exchange_mode */
  int64_t mpi;           /* only checked: link/launcher.c needs it earlier, and reads it itself */
  int64_t print_buffer;  /* bytes for what one launch prints; 0 if it is not given */
  int64_t mpi_timeout;   /* seconds; 0: none */
  /* These point into the environment, or are null. */
  const char *cache, *database, *stats, *trace, *weights;
  const char *server, *key_file; /* link/engine.c reads these itself, on each rank */
};

/* Reads a null-terminated list of NAME=value. An empty value counts as unset. On a bad name or
 * value, prints one line to `errors` and returns false. */
bool settings_parse(struct settings *settings, char *const *environment, FILE *errors);

/* Reads a list of positive weights such as 2,1,1.5 into the first `capacity` + 1 of `sums`, as
 * weighted_start takes them. Returns how many the list has, or 0 if it is no such list. */
int settings_weights(const char *text, int64_t *sums, int capacity);

/* Reads a positive size such as 4096, 64M or 1.5G. */
bool settings_size(const char *text, int64_t *bytes);

/* The enum device_type for a name in a device_type clause, or -1. */
int64_t settings_device_type(const char *name);

#endif
