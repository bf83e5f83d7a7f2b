#include "options.h"

#include "common/option.h"
#include "support/memory.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char USAGE[] =
    "usage: acc-comm VERB [OPTION]... [FILE]\n"
    "Schedules who sends what to whom, in steps of one send and one receive a rank.\n"
    "\n"
    "  schedule              print the steps, their lower bound and their modelled time\n"
    "  emit                  print a C program that makes the exchange and checks it\n"
    "  edit                  serve a page on which to draw the pattern; FILE may be new\n"
    "  pattern               print the pattern as a file\n"
    "  verify FILE SCHEDULE  replay a schedule in JSON; the status is 1 if it is wrong\n"
    "  exchanges             list the exchanges in a run's ACCCLUSTER_TRACE\n"
    "\n"
    "The pattern is FILE (- for standard input), with what these add:\n"
    "  -n, --ranks N         the number of ranks\n"
    "  -c, --command TEXT    a typed pattern; may be repeated\n"
    "  --exchange N          if FILE is a trace, which of its exchanges\n"
    "  --latency NS, --overhead NS, --per-byte NS\n"
    "                        the model's costs in nanoseconds (default 5000, 1000 and 0.8)\n"
    "\n"
    "  -o, --output FILE     write there; an earlier file is kept as FILE.~1~\n"
    "  --format FORMAT       schedule: text (the default) or json\n"
    "  --target TARGET       emit: mpi (the default) or pvm\n"
    "  --mode MODE           emit: blocking (the default) or nonblocking\n"
    "  --synchronous         emit: sends that wait for their receives\n"
    "  --no-collectives      emit: steps, even for a pure broadcast, all-to-all or sum\n"
    "  --port N              edit: the port on 127.0.0.1 (default: any free one)\n"
    "  --version             print the release\n"
    "  -h, --help            print this\n"
    "\n"
    "A typed pattern is [RANKS [-> RANKS]:] PATTERN [, SIZE] [, seed N], where\n"
    "  RANKS    is like 1-5,7,9 or All or All except 2-4,6 or 80% random or 7/10 random\n"
    "  PATTERN  is all to all, +2 shift, 1 to 1 random, broadcast [from N] or sum [to N]\n"
    "For example: acc-comm schedule -n 10 -c '0-5: broadcast' -c '6-9: all to all, 4 KiB'\n";

static const char *const VERB_NAMES[VERBS] = {"schedule", "emit",   "edit",
                                              "pattern",  "verify", "exchanges"};

const char tool_name[] = "acc-comm";
const int tool_failure_status = EXIT_TROUBLE;

static void read_cost(struct options *options, const char *option, const char *key) {
  char *end;
  double value = strtod(optarg, &end);
  if (end == optarg || *end || !isfinite(value) || value < 0 || value > MOST_COST)
    fail("--%s takes nanoseconds, from 0 to %g, not '%s'", option, MOST_COST, optarg);
  json_object_set_new(options->network, key, json_real(value));
}

static void read_option(struct options *options, int letter, const char *word) {
  switch (letter) {
  case 'n':
    options->ranks = option_number("ranks", 1, MOST_RANKS);
    break;
  case 'c':
    options->commands[options->command_count++] = optarg;
    break;
  case 'x':
    options->exchange = option_number("exchange", 1, INT32_MAX);
    break;
  case 'L':
    read_cost(options, "latency", "latency");
    break;
  case 'O':
    read_cost(options, "overhead", "overhead");
    break;
  case 'G':
    read_cost(options, "per-byte", "byte");
    break;
  case 'o':
    options->output = strcmp(optarg, "-") == 0 ? NULL : optarg;
    break;
  case 'f':
    options->as_json = option_either("format", "text", "json");
    break;
  case 't':
    options->emit.target = optarg;
    break;
  case 'm':
    options->emit.nonblocking =
        strcasecmp(optarg, "non-blocking") == 0 || option_either("mode", "blocking", "nonblocking");
    break;
  case 's':
    options->emit.synchronous = true;
    break;
  case 'C':
    options->emit.in_steps = true;
    break;
  case 'p':
    options->port = option_number("port", 0, UINT16_MAX);
    break;
  case 'V':
    option_print_version();
  case 'h':
    fputs(USAGE, stdout);
    exit(EXIT_SUCCESS);
  case ':':
    fail("%s needs a value", word);
  default:
    /* A letter in the middle of a word has not passed that word yet. */
    if (optopt && strncmp(word, "--", 2) != 0)
      fail("unknown option '-%c'; see acc-comm --help", optopt);
    fail("unknown option '%s'; see acc-comm --help", word);
  }
}

static void read_operands(struct options *options, int count, char **words) {
  if (!count) {
    fputs(USAGE, stderr);
    exit(EXIT_TROUBLE);
  }
  while (options->verb < VERBS && strcmp(words[0], VERB_NAMES[options->verb]) != 0)
    options->verb++;
  if (options->verb == VERBS)
    fail("'%s' is none of schedule, emit, edit, pattern, verify and exchanges", words[0]);
  if (options->verb == VERIFY && count != 3)
    fail("verify takes a pattern's file and a schedule's");
  if (options->verb != VERIFY && count > 2)
    fail("%s takes one file, and '%s' is a second", words[0], words[2]);
  options->input = count > 1 ? words[1] : NULL;
  options->schedule = count > 2 ? words[2] : NULL;
}

static bool suits_verb(int letter, enum verb verb) {
  static const char *const letters[VERBS] = {[SCHEDULE] = "oncxLOGf", [EMIT] = "oncxLOGtmsC",
                                             [EDIT] = "oncxLOGp",     [PATTERN] = "oncxLOG",
                                             [VERIFY] = "oncxLOG",    [EXCHANGES] = "o"};
  return strchr(letters[verb], letter);
}

const struct options *options_read(int count, char **words) {
  static const struct option KNOWN[] = {
      {"ranks", required_argument, NULL, 'n'},    {"command", required_argument, NULL, 'c'},
      {"exchange", required_argument, NULL, 'x'}, {"latency", required_argument, NULL, 'L'},
      {"overhead", required_argument, NULL, 'O'}, {"per-byte", required_argument, NULL, 'G'},
      {"output", required_argument, NULL, 'o'},   {"format", required_argument, NULL, 'f'},
      {"target", required_argument, NULL, 't'},   {"mode", required_argument, NULL, 'm'},
      {"synchronous", no_argument, NULL, 's'},    {"no-collectives", no_argument, NULL, 'C'},
      {"port", required_argument, NULL, 'p'},     {"help", no_argument, NULL, 'h'},
      {"version", no_argument, NULL, 'V'},        {0}};
  static struct options options = {.emit.target = "mpi"};
  options.commands = allocate(count, sizeof *options.commands);
  options.network = json_object();
  bool is_given[UCHAR_MAX + 1] = {0};
  for (int letter; (letter = getopt_long(count, words, ":n:c:o:h", KNOWN, NULL)) != -1;) {
    read_option(&options, letter, words[optind - 1]);
    is_given[letter] = true;
  }
  read_operands(&options, count - optind, words + optind);
  for (const struct option *option = KNOWN; option->name; option++)
    if (is_given[option->val] && !suits_verb(option->val, options.verb))
      fail("%s has no use for --%s; see acc-comm --help", VERB_NAMES[options.verb], option->name);
  return &options;
}
