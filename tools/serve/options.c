#include "options.h"

#include "common/option.h"
#include "support/settings.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "usage: acc-serve [OPTION]...\n"
    "Shares this machine's device with programs that set ACCCLUSTER_SERVER to its address.\n"
    "  --listen ADDRESS    unix:PATH or tcp:HOST:PORT (default: unix:, your own socket)\n"
    "  --keys FILE         the clients' keys, which TCP needs; a key holder can run code as you\n"
    "  --memory SIZE       device memory for all clients' arrays (default: 3/4 of the device's)\n"
    "  --host-memory SIZE  host memory for them to wait in (default: 3/4 of the machine's)\n"
    "  --job-memory SIZE   the most that one job keeps present (default: half of that)\n"
    "  --connections N     the most clients at once (default: 256)\n"
    "  --timeout SECONDS   how long a client or the server may be silent (default: 30)\n"
    "\n"
    "usage: acc-serve status [--format text|json] [ADDRESS]\n"
    "Shows the clients, their arrays and the queue. ADDRESS defaults to ACCCLUSTER_SERVER, or\n"
    "else your own socket; TCP needs ACCCLUSTER_KEY_FILE.\n"
    "\n"
    "usage: acc-serve keygen [OPTION]... [FILE]\n"
    "Makes a key, in a new FILE or on standard output. Join key files with cat.\n"
    "  --name NAME         the key's name in the status and the log (default: a random one)\n"
    "  --memory SIZE       the most that its clients keep present together\n"
    "  --connections N     the most connections that it has at once\n"
    "\n"
    "A SIZE is in bytes, or like 64M or 1.5G. --version prints the release.\n";

static const char *const VERB_NAMES[VERBS] = {"serve", "status", "keygen", "worker"};

const char tool_name[] = "acc-serve";
const int tool_failure_status = EXIT_FAILURE;

void fail_if(char *problem) {
  if (problem)
    fail("%s", problem);
}

static int64_t read_size(const char *option) {
  int64_t bytes = 0;
  if (!settings_size(optarg, &bytes))
    fail("--%s takes a size in bytes, or one such as 64M or 1.5G, not '%s'", option, optarg);
  return bytes;
}

static void read_option(struct options *options, int letter, const char *name) {
  switch (letter) {
  case 'l':
    options->listen = optarg;
    break;
  case 'k':
    options->keys = optarg;
    break;
  case 'n':
    options->name = optarg;
    break;
  case 'm':
    options->memory = read_size(name);
    break;
  case 'H':
    options->host_memory = read_size(name);
    break;
  case 'j':
    options->job_memory = read_size(name);
    break;
  case 'c':
    options->connections = option_number(name, 1, 1 << 16);
    break;
  case 't':
    options->timeout = option_number(name, 1, 1 << 20);
    break;
  default:
    options->as_json = letter == 'J' || option_either(name, "text", "json");
  }
}

static enum verb read_verb(const char *word) {
  for (int verb = 0; verb < VERBS; verb++)
    if (strcmp(word, VERB_NAMES[verb]) == 0)
      return verb;
  fail("'%s' is not status or keygen; see acc-serve --help", word);
}

struct options options_read(int count, char **words) {
  static const struct option known[] = {{"listen", 1, NULL, 'l'},
                                        {"keys", 1, NULL, 'k'},
                                        {"name", 1, NULL, 'n'},
                                        {"memory", 1, NULL, 'm'},
                                        {"host-memory", 1, NULL, 'H'},
                                        {"job-memory", 1, NULL, 'j'},
                                        {"connections", 1, NULL, 'c'},
                                        {"timeout", 1, NULL, 't'},
                                        {"format", 1, NULL, 'f'},
                                        {"json", 0, NULL, 'J'},
                                        {"help", 0, NULL, 'h'},
                                        {"version", 0, NULL, 'V'},
                                        {0}};
  static const char *const taken[VERBS] = {"lkmHjct", "lfJ", "nmc", "m"};
  struct options options = {0};
  if (count > 1 && words[1][0] != '-')
    options.verb = read_verb(words[optind++]);
  for (int letter = 0, index = 0;
       (letter = getopt_long_only(count, words, ":h", known, &index)) != -1;) {
    if (letter == 'h')
      exit(fputs(USAGE, stdout) < 0);
    if (letter == 'V')
      option_print_version();
    if (letter == '?' || letter == ':')
      fail("%s %s; see acc-serve --help", words[optind - 1],
           letter == ':' ? "needs a value" : "is not an option");
    if (!strchr(taken[options.verb], letter))
      fail("--%s is not an option for %s; see acc-serve --help", known[index].name,
           options.verb == VERB_SERVE ? "the server" : VERB_NAMES[options.verb]);
    read_option(&options, letter, known[index].name);
  }
  if (optind < count && options.verb != VERB_SERVE)
    options.operand = words[optind++];
  if (optind < count)
    fail("'%s' was not expected; see acc-serve --help", words[optind]);
  return options;
}
