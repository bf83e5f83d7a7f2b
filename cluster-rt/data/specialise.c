#include "data/specialise.h"

struct version versions_choose(struct versions *versions, uint64_t sizes, const uint64_t *scalars) {
  uint64_t unchanged = 0;
  for (uint64_t rest = sizes; rest; rest &= rest - 1) {
    int n = __builtin_ctzll(rest);
    if (!versions->count)
      versions->values[n] = scalars[n];
    unchanged |= (uint64_t)(versions->values[n] == scalars[n]) << n;
  }
  int n = 0;
  while (n < versions->count && (versions->sizes[n] & ~unchanged))
    n++;
  if (n == versions->count)
    versions->sizes[versions->count++] =
        n + 1 == MOST_VERSIONS ? 0 : unchanged & (n ? versions->sizes[n - 1] : sizes);
  return (struct version){.number = n + 1, .sizes = versions->sizes[n]};
}
