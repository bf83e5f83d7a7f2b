/* acc-advise: reads recordings, and reports or fixes what they show. */
#include "base/text.h"
#include "common/option.h"
#include "findings/correctness.h"
#include "findings/patch.h"
#include "findings/wording.h"
#include "hints/hints.h"
#include "input/ranks.h"
#include "report/format.h"
#include "transfers/transfers.h"

#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_RANKS = 4, MAX_RANKS = 1024, NEVER = LEVEL_ERROR + 1 };
enum { EXIT_FINDINGS = 1, EXIT_TROUBLE = 2 };

const char tool_name[] = "acc-advise";
const int tool_failure_status = EXIT_TROUBLE;

static const char USAGE[] =
    "usage: acc-advise [OPTION]... DATABASE...\n"
    "Reports wasted and missing transfers in runs of a program built with 'acc-cc --instrument'.\n"
    "\n"
    "  --format FORMAT  text (the default), json, sarif or html\n"
    "  --diff           print the fixes as a patch, in place of the report\n"
    "  --fix            apply the fixes to the source\n"
    "  --ranks N        predict the traffic between N ranks (default 4)\n"
    "  --fail-on LEVEL  exit with status 1 on a finding of LEVEL or worse: note, warning or error\n"
    "  --version        print the release\n"
    "  --help           print this\n";

struct options {
  const char *format;
  bool diff, fix;
  int64_t ranks;
  int fail_on;
};

static int read_level(const char *text) {
  for (enum level level = LEVEL_NOTE; level <= LEVEL_ERROR; level++)
    if (text_is(text, level_name(level)))
      return level;
  fail("--fail-on takes note, warning or error, not '%s'", text);
}

static struct options read_options(int count, char **words) {
  static const struct option KNOWN[] = {
      {"format", required_argument, NULL, 'f'},  {"diff", no_argument, NULL, 'd'},
      {"fix", no_argument, NULL, 'x'},           {"ranks", required_argument, NULL, 'r'},
      {"fail-on", required_argument, NULL, 'l'}, {"help", no_argument, NULL, 'h'},
      {"version", no_argument, NULL, 'V'},       {0}};
  struct options options = {.ranks = DEFAULT_RANKS, .fail_on = NEVER};
  for (int option; (option = getopt_long(count, words, ":h", KNOWN, NULL)) != -1;) {
    if (option == '?' || option == ':')
      fail(option == ':' ? "'%s' needs a value; see acc-advise --help"
                         : "unknown option '%s'; see acc-advise --help",
           words[optind - 1]);
    if (option == 'h')
      exit(fputs(USAGE, stdout) < 0 ? EXIT_TROUBLE : EXIT_SUCCESS);
    if (option == 'V')
      option_print_version();
    options.format = option == 'f' ? optarg : options.format;
    options.ranks = option == 'r' ? option_number("ranks", 1, MAX_RANKS) : options.ranks;
    options.fail_on = option == 'l' ? read_level(optarg) : options.fail_on;
    options.diff |= option == 'd';
    options.fix |= option == 'x';
  }
  if (options.format && (strchr(options.format, ' ') || !text_among(options.format, FORMAT_NAMES)))
    fail("--format takes text, json, sarif or html, not '%s'", options.format);
  if (options.format && options.diff)
    fail("--diff prints a patch, so it cannot have a --format");
  if (optind == count)
    fail("name at least one database, such as run.db; see acc-advise --help");
  return options;
}

static void withhold(struct report *report, const char *reason) {
  fprintf(stderr, "acc-advise: warning: %s, so nothing is fixed\n", reason);
  EACH (finding, report->findings)
    if (!finding->withheld && (finding->edits.count || finding->fixed_with.source))
      finding->withheld = reason;
}

/* What was not recorded may need anything. */
static void withhold_if_incomplete(struct report *report) {
  EACH (recording, report->program->recordings)
    if (!text_is((*recording)->ending, "exit"))
      withhold(report, text_format("the run in %s did not finish", (*recording)->path));
  const char *gap = ranks_find_gap(report->program);
  if (gap)
    withhold(report, gap);
}

static int compare_findings(const void *left, const void *right) {
  const struct finding *a = left, *b = right;
  if ((a->level == LEVEL_ERROR) != (b->level == LEVEL_ERROR))
    return a->level == LEVEL_ERROR ? -1 : 1;
  if (a->level != LEVEL_ERROR && a->seconds != b->seconds)
    return a->seconds > b->seconds ? -1 : 1;
  if (a->place.line != b->place.line)
    return a->place.line < b->place.line ? -1 : 1;
  return strcmp(a->message, b->message);
}

int main(int count, char **words) {
  struct options options = read_options(count, words);
  /* A limit on file size must give an error, and leave no half-written file. */
  signal(SIGXFSZ, SIG_IGN);
  struct program program = {0};
  for (int i = optind; i < count; i++)
    recording_load(&program, words[i]);
  ranks_load_rest(&program);
  struct report report = {.program = &program};
  advise_transfers(&report);
  advise_hints(&report, options.ranks);
  advise_correctness(&report);
  patch_resolve(&report);
  withhold_if_incomplete(&report);
  if (report.findings.count)
    qsort(report.findings.items, report.findings.count, sizeof(struct finding), compare_findings);
  if (options.diff)
    patch_print(stdout, &report);
  if (options.fix)
    patch_apply(&report);
  if (!options.diff)
    report_write(stdout, options.format ? options.format : "text", &report);
  if (fflush(stdout) || ferror(stdout))
    fail("cannot write the report: %s", strerror(errno));
  EACH (finding, report.findings)
    if ((int)finding->level >= options.fail_on)
      return EXIT_FINDINGS;
  return EXIT_SUCCESS;
}
