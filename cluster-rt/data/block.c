#include "data/block.h"

#include "data/itinerary.h"
#include "plan/fit.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A smaller block is often a reduction's variable, which no kernel ever needs on the device. */
enum { EAGER_BYTES = 4096 };

static _Noreturn void fail_for_memory(struct runtime *runtime, const struct acc_site *site,
                                      const struct block *block, int rank, int64_t wanted,
                                      const char *not_split_because) {
  const struct rank *state = &runtime->ranks[rank];
  bool limited = state->room_bytes == runtime->settings.device_memory;
  if (runtime->planner.mode == SPLIT_NEVER)
    not_split_because = "ACCCLUSTER_SPLIT is never";
  char remedy[2 * REASON_BYTES] = "use more ranks";
  if (not_split_because)
    snprintf(remedy, sizeof remedy, "the work is not split among the ranks because %s; change that",
             not_split_because);
  if (wanted > state->device.buffer_bytes && wanted <= state->room_bytes)
    report_error(site,
                 "no device memory left for %s: rank %d needs %" PRId64 " bytes of it, and its "
                 "device's largest buffer is %" PRId64 "; %s",
                 block->description, rank, wanted, state->device.buffer_bytes, remedy);
  else
    report_error(site,
                 "no device memory left for %s: rank %d needs %" PRId64 " bytes of it, and has "
                 "%" PRId64 " of %" PRId64 " free; %s, %s",
                 block->description, rank, wanted, state->room_bytes - state->used_bytes,
                 state->room_bytes, remedy,
                 limited ? "or raise ACCCLUSTER_DEVICE_MEMORY"
                         : "or keep less data present at once");
  runtime_abort(runtime);
}

void block_charge(struct runtime *runtime, const struct acc_site *site, const struct block *block,
                  const struct layout *next, const char *not_split_because) {
  for (int rank = 0; rank < next->rank_count; rank++) {
    struct rank *state = &runtime->ranks[rank];
    int64_t wanted = window_bytes(next->parts[rank].window);
    state->used_bytes -= window_bytes(block->layout->parts[rank].window);
    if (wanted > state->device.buffer_bytes || state->used_bytes + wanted > state->room_bytes)
      fail_for_memory(runtime, site, block, rank, wanted, not_split_because);
    state->used_bytes += wanted;
    if (state->used_bytes > state->peak_bytes)
      state->peak_bytes = state->used_bytes;
  }
}

/* A lone rank's window is known at once, so its data need not wait in host memory. */
static void allocate_now(struct runtime *runtime, const struct acc_site *site,
                         struct block *block) {
  struct layout *draft = layout_draft(block->layout);
  draft->parts[0].window = whole_window(draft);
  block_charge(runtime, site, block, draft, NULL);
  command_begin(&runtime->command, COMMAND_MOVE, 0, 0);
  command_put(&runtime->command, block->number);
  command_put_move(&runtime->command, draft->parts[0].window, (struct range){0});
  runtime_send(runtime, 0, NULL, NULL);
  layout_release(&runtime->planner.layouts, block->layout);
  block->layout = layout_intern(&runtime->planner.layouts, draft);
}

struct block *block_create(struct runtime *runtime, const struct acc_site *site,
                           const char *description, struct deal deal) {
  runtime_open(runtime, site);
  struct blocks *blocks = &runtime->blocks;
  int rank_count = runtime->planner.rank_count;
  struct block *block = allocate(1, sizeof *block);
  /* With none to spare, the numbers in use are exactly those below the count. */
  block->number =
      blocks->spare_count ? blocks->spare_numbers[--blocks->spare_count] : blocks->count;
  block->references = 1;
  block->description = duplicate_text(description);
  block->layout =
      layout_intern(&runtime->planner.layouts,
                    layout_draft_weighted(deal, rank_count, runtime->planner.tuning.weight_sums));
  blocks->count++;
  blocks->bytes += deal.size;
  itinerary_create(block->number, deal);

  command_begin(&runtime->command, COMMAND_CREATE, 0, 0);
  command_put(&runtime->command, block->number);
  command_put(&runtime->command, deal.size);
  command_put_text(&runtime->command, description);
  for (int rank = rank_count - 1; rank >= 0; rank--)
    runtime_send(runtime, rank, NULL, NULL);
  if (rank_count == 1 && deal.size >= EAGER_BYTES)
    allocate_now(runtime, site, block);
  runtime_check(runtime);
  return block;
}

static void free_on_devices(struct runtime *runtime, const struct block *block) {
  command_begin(&runtime->command, COMMAND_DESTROY, 0, 0);
  command_put(&runtime->command, block->number);
  for (int rank = block->layout->rank_count - 1; rank >= 0; rank--) {
    runtime_send(runtime, rank, NULL, NULL);
    runtime->ranks[rank].used_bytes -= window_bytes(block->layout->parts[rank].window);
  }
  struct blocks *blocks = &runtime->blocks;
  blocks->spare_numbers = reserve(blocks->spare_numbers, &blocks->spare_capacity,
                                  blocks->spare_count + 1, sizeof *blocks->spare_numbers);
  blocks->spare_numbers[blocks->spare_count++] = block->number;
  blocks->count--;
  blocks->bytes -= block->layout->size;
}

void block_release(struct runtime *runtime, struct block *block) {
  if (--block->references)
    return;
  block_forget_rows(runtime, block, (struct range){0, block->layout->size});
  block_forget_values(block, (struct range){0, block->layout->size});
  block_drop_stale_inspections(block);
  free_on_devices(runtime, block);
  layout_release(&runtime->planner.layouts, block->layout);
  free(block->description);
  free(block->attachments);
  free(block->mirror);
  free(block->known);
  free(block);
}

void block_forget_values(struct block *block, struct range changed) {
  for (int i = 0; block->known && i < KNOWN_VALUES; i++)
    if (range_overlaps(block->known[i].offsets, changed))
      block->known[i].offsets = (struct range){0};
  for (struct inspection *inspection = block->inspections; inspection;
       inspection = inspection->next) {
    if (inspection->is_stale || !range_overlaps(inspection->bytes, changed))
      continue;
    inspection->is_stale = true;
    if (inspection->is_restless)
      *inspection->is_restless = true;
  }
}

void block_drop_stale_inspections(struct block *block) {
  for (struct inspection **link = &block->inspections; *link;) {
    struct inspection *inspection = *link;
    if (inspection->is_stale) {
      *link = inspection->next;
      summary_free(inspection->summary);
      free(inspection);
    } else {
      link = &inspection->next;
    }
  }
}

void block_forget_bytes(struct block *block, struct range changed) {
  block_forget_values(block, changed);
  if (range_overlaps(block->mirrored, changed))
    block->mirrored = (struct range){0};
}

void block_drop_row_set(struct runtime *runtime, struct row_set **link) {
  struct row_set *set = *link;
  *link = set->next;
  if (set->table)
    block_release(runtime, set->table);
  free(set);
}

void block_forget_rows(struct runtime *runtime, struct block *block, struct range changed) {
  for (struct row_set **link = &block->row_sets; *link;)
    if (range_overlaps((*link)->pointers, changed))
      block_drop_row_set(runtime, link);
    else
      link = &(*link)->next;
}

size_t block_seek_attachment(const struct block *block, int64_t offset) {
  size_t low = 0, high = block->attachment_count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (block->attachments[middle].offset + (int64_t)sizeof(void *) <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static size_t seek_exactly(const struct block *block, int64_t offset) {
  return block_seek_attachment(block, offset + (int64_t)sizeof(void *) - 1);
}

struct attachment *block_attachment(struct block *block, int64_t offset) {
  size_t i = seek_exactly(block, offset);
  if (i == block->attachment_count || block->attachments[i].offset != offset) {
    block->attachments = reserve(block->attachments, &block->attachment_capacity,
                                 block->attachment_count + 1, sizeof *block->attachments);
    memmove(block->attachments + i + 1, block->attachments + i,
            (block->attachment_count++ - i) * sizeof *block->attachments);
    block->attachments[i] = (struct attachment){.offset = offset};
  }
  return &block->attachments[i];
}

struct attachment *block_find_attached(const struct block *block, int64_t offset) {
  size_t i = seek_exactly(block, offset);
  bool found = i < block->attachment_count && block->attachments[i].offset == offset;
  return found && block->attachments[i].count ? &block->attachments[i] : NULL;
}
