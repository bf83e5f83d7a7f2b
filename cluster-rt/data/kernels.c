#include "data/kernels.h"

#include "support/integers.h"
#include "support/memory.h"

#include <string.h>

static struct kernel_record *add_record(struct kernel_table *table, struct kernel_record **bucket,
                                        const struct acc_site *site, int rank_count) {
  struct kernel_record *record = allocate(1, sizeof *record);
  record->next = *bucket;
  record->number = (int64_t)table->count;
  record->site = (struct acc_site){duplicate_text(site->file), site->line};
  record->iterations = allocate(rank_count, sizeof *record->iterations);
  table->records =
      reserve(table->records, &table->capacity, table->count + 1, sizeof *table->records);
  table->records[table->count++] = record;
  return *bucket = record;
}

struct kernel_record *kernel_record(struct kernel_table *table, const struct acc_kernel *kernel,
                                    int rank_count) {
  struct kernel_record **bucket = &table->buckets[hash_word(0, (uintptr_t)kernel) % KERNEL_BUCKETS];
  for (struct kernel_record *record = *bucket; record; record = record->next)
    if (record->memo.kernel == kernel)
      return record;
  struct kernel_record *record = add_record(table, bucket, &kernel->site, rank_count);
  record->memo = kernel_memo_new(kernel);
  record->scales = allocate(kernel->array_count, sizeof *record->scales);
  record->loaded = allocate(kernel->load_count, sizeof *record->loaded);
  return record;
}

struct kernel_record *kernel_record_on_host(struct kernel_table *table, const struct acc_site *site,
                                            int rank_count) {
  struct kernel_record **bucket = &table->buckets[hash_word(0, site->line) % KERNEL_BUCKETS];
  for (struct kernel_record *record = *bucket; record; record = record->next)
    if (record->on_host && record->site.line == site->line &&
        strcmp(record->site.file, site->file) == 0)
      return record;
  struct kernel_record *record = add_record(table, bucket, site, rank_count);
  record->on_host = true;
  strcpy(record->not_split_because, "it ran on the host");
  return record;
}

bool kernel_record_add_variant(struct kernel_record *record, uint64_t variant) {
  for (size_t i = 0; i < record->variant_count; i++)
    if (record->variants[i] == variant)
      return false;
  record->variants = reserve(record->variants, &record->variant_capacity, record->variant_count + 1,
                             sizeof *record->variants);
  record->variants[record->variant_count++] = variant;
  return true;
}

void kernel_record_count(struct kernel_record *record, const struct plan *plan, int rank_count) {
  for (int rank = 0; rank < rank_count; rank++)
    record->iterations[rank] += plan->shares[rank].count;
}

void kernel_record_judge(struct kernel_record *record, struct verdict verdict) {
  if (!verdict.obstacle) {
    record->split_launches++;
  } else if (verdict.obstacle != record->verdict.obstacle ||
             verdict.array != record->verdict.array || verdict.loop != record->verdict.loop) {
    record->verdict = verdict;
    verdict_describe(verdict, record->memo.kernel, record->not_split_because,
                     sizeof record->not_split_because);
  }
}
