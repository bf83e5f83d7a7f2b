#include "scanner.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

/* Word processors and web pages put these in place of what was typed. */
static const struct {
  const char *fancy;
  char plain;
} LOOKALIKES[] = {{"\u00a0", ' '}, {"\u202f", ' '}, {"\ufeff", ' '}, {"\u2011", '-'},
                  {"\u2013", '-'}, {"\u2014", '-'}, {"\u2212", '-'}, {"\u2192", '>'}};

/* Returns the next character, made plain, and passes it. */
static char take(const char **text) {
  for (size_t i = 0; i < sizeof LOOKALIKES / sizeof *LOOKALIKES; i++)
    if (starts_with(*text, LOOKALIKES[i].fancy)) {
      *text += strlen(LOOKALIKES[i].fancy);
      return LOOKALIKES[i].plain;
    }
  return **text ? (char)tolower((unsigned char)*(*text)++) : 0;
}

const char *scan_place(struct scanner *scanner) {
  for (const char *after = scanner->next; isspace((unsigned char)take(&after));)
    scanner->next = after;
  return scanner->next;
}

bool scan_word(struct scanner *scanner, const char *word) {
  const char *start = scan_place(scanner);
  for (; *word; word++) {
    scan_place(scanner);
    if (take(&scanner->next) != *word) {
      scanner->next = start;
      return false;
    }
  }
  return true;
}

bool scan_number(struct scanner *scanner, int64_t *value) {
  if (!isdigit((unsigned char)*scan_place(scanner)))
    return false;
  char *end;
  *value = strtoll(scanner->next, &end, 10);
  scanner->next = end;
  return true;
}

bool scan_decimal(struct scanner *scanner, double *value) {
  int64_t whole = 0;
  if (!scan_number(scanner, &whole))
    return false;
  *value = (double)whole;
  if (*scanner->next == '.')
    for (double place = 1; isdigit((unsigned char)*++scanner->next);)
      *value += (*scanner->next - '0') * (place /= 10);
  return true;
}

bool scan_end(struct scanner *scanner) { return !*scan_place(scanner); }

bool scan_refuse(struct scanner *scanner, const char *place, const char *format, ...) {
  char reason[sizeof scanner->problem->text];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(reason, sizeof reason, format, arguments);
  va_end(arguments);
  int column = 1;
  for (const char *byte = scanner->text; byte < place; byte++)
    column += (*byte & 0xc0) != 0x80;
  scanner->problem->column = column;
  return refuse(scanner->problem, "column %d: %s", column, reason);
}

bool scan_expected(struct scanner *scanner, const char *wanted) {
  return scan_refuse(scanner, scan_place(scanner), "expected %s", wanted);
}
