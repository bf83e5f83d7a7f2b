#include "common/option.h"

#include "common/fail.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

int option_number(const char *name, int least, int most) {
  char *end;
  long value = strtol(optarg, &end, 10);
  if (end == optarg || *end || value < least || value > most)
    fail("--%s takes a number from %d to %d, not '%s'", name, least, most, optarg);
  return (int)value;
}

bool option_either(const char *name, const char *first, const char *second) {
  if (strcasecmp(optarg, first) != 0 && strcasecmp(optarg, second) != 0)
    fail("--%s takes %s or %s, not '%s'", name, first, second, optarg);
  return strcasecmp(optarg, second) == 0;
}

void option_print_version(void) {
  exit(printf("%s (acccluster) " RELEASE "\n", tool_name) < 0 ? tool_failure_status : EXIT_SUCCESS);
}
