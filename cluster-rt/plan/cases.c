#include "plan/footprint.h"

#include "support/integers.h"

#include <assert.h>

struct ranges footprint_ranges(const struct acc_kernel *kernel, const struct form *forms,
                               const struct acc_access *access, int64_t pointer, struct range limit,
                               int64_t max_pieces, bool *certain) {
  assert(access->offset < kernel->node_count);
  const struct form *form = &forms[access->offset];
  *certain = form->state == FORM_KNOWN && form->exact && (access->flags & ACC_ALWAYS);
  if (form->state == FORM_NEVER || access->bytes <= 0)
    return (struct ranges){0};
  if (form->state == FORM_UNKNOWN)
    return ranges_of(limit);
  struct box box = {pointer + form->low, access->bytes, form->term_count, {{0}}};
  for (int i = 0; i < form->term_count; i++)
    box.axes[i] =
        (struct box_axis){magnitude(form->terms[i].coefficient), form->terms[i].extent + 1};
  return box_ranges(box, limit, max_pieces, certain);
}
