#include "selection.h"

#include "support/memory.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct selection selection_of_all(int rank_count) {
  struct selection all = {allocate(rank_count, sizeof(int)), rank_count, NULL};
  for (int rank = 0; rank < rank_count; rank++)
    all.ranks[rank] = rank;
  return all;
}

bool rank_read(struct scanner *scanner, int rank_count, int *rank) {
  const char *place = scan_place(scanner);
  int64_t value = 0;
  if (!scan_number(scanner, &value))
    return scan_expected(scanner, "a rank");
  if (value >= rank_count)
    return scan_refuse(scanner, place, "rank %.*s is out of range; the ranks are 0 to %d",
                       (int)(scanner->next - place), place, rank_count - 1);
  *rank = (int)value;
  return true;
}

static bool read_list(struct scanner *scanner, int rank_count, bool *chosen) {
  do {
    const char *place = scan_place(scanner);
    int first = 0;
    if (!rank_read(scanner, rank_count, &first))
      return false;
    int last = first;
    struct scanner ahead = *scanner;
    if (!scan_word(&ahead, "->") && scan_word(scanner, "-") &&
        !rank_read(scanner, rank_count, &last))
      return false;
    if (last < first)
      return scan_refuse(scanner, place, "this range runs backwards; write %d-%d", last, first);
    memset(chosen + first, true, last - first + 1);
  } while (scan_word(scanner, ","));
  return true;
}

/* The scanner is at the sign after `part`. */
static bool read_share(struct scanner *scanner, const char *place, double part, double *share) {
  double whole = 100;
  if (!scan_word(scanner, "%") && !(scan_word(scanner, "/") && scan_decimal(scanner, &whole)))
    return scan_expected(scanner, "a number");
  if (part > whole || whole == 0)
    return scan_refuse(scanner, place, "this is not a share from none to all of the ranks");
  *share = part / whole;
  return scan_word(scanner, "random") || scan_expected(scanner, "'random'");
}

static void choose_randomly(int rank_count, double share, struct dice *dice, bool *chosen) {
  struct selection all = selection_of_all(rank_count);
  random_shuffle(&dice->state, all.ranks, rank_count);
  dice->is_used = true;
  for (long i = lround(share * rank_count); i-- > 0;)
    chosen[all.ranks[i]] = true;
  free(all.ranks);
}

static bool read_term(struct scanner *scanner, int rank_count, struct dice *dice, bool *chosen) {
  if (scan_word(scanner, "all")) {
    memset(chosen, true, rank_count);
    return true;
  }
  const char *place = scan_place(scanner);
  struct scanner ahead = *scanner;
  double part = 0, share = 0;
  if (!scan_decimal(&ahead, &part))
    return scan_expected(scanner, "ranks, such as 1-5,7 or All or 80% random");
  if (*scan_place(&ahead) != '%' && *ahead.next != '/')
    return read_list(scanner, rank_count, chosen);
  *scanner = ahead;
  if (!read_share(scanner, place, part, &share))
    return false;
  choose_randomly(rank_count, share, dice, chosen);
  return true;
}

bool selection_read(struct scanner *scanner, int rank_count, struct dice *dice,
                    struct selection *selection) {
  const char *place = scan_place(scanner);
  bool *chosen = allocate(2 * rank_count, sizeof *chosen), *excepted = chosen + rank_count;
  bool is_read = read_term(scanner, rank_count, dice, chosen) &&
                 (!scan_word(scanner, "except") || read_term(scanner, rank_count, dice, excepted));
  *selection = (struct selection){allocate(rank_count, sizeof(int)), 0, place};
  for (int rank = 0; rank < rank_count; rank++)
    if (chosen[rank] && !excepted[rank])
      selection->ranks[selection->count++] = rank;
  free(chosen);
  return is_read;
}
