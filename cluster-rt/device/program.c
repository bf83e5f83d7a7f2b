#include "device/program.h"

#include "device/builder.h"
#include "support/memory.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum { OPTION_BYTES = 512 + 24 * MAX_ARRAYS + 40 * ACC_MAX_SIZES };

struct program program_read(struct reader *reader) {
  struct program program = {0};
  program.place = duplicate_text(reader_text(reader));
  program.source = duplicate_text(reader_text(reader));
  program.source_for_overlap = duplicate_text(reader_text(reader));
  program.private_bytes = reader_word(reader);
  program.specialties =
      *(const struct acc_specialties *)reader_bytes(reader, sizeof program.specialties);
  program.is_untuned = reader_word(reader);
  program.array_count = reader_word(reader);
  program.scalar_count = reader_word(reader);
  program.loop_count = reader_word(reader);
  assert(0 < program.loop_count && program.loop_count <= ACC_MAX_LOOPS);
  assert(program.loop_count * ACC_WORDS_PER_LOOP + program.array_count * ACC_WORDS_PER_ARRAY +
             program.scalar_count <=
         ACC_MAX_WORDS);
  for (int64_t i = 0; i < program.loop_count; i++) {
    program.axes[i] = reader_word(reader);
    assert(0 <= program.axes[i] && program.axes[i] < AXES);
  }
  program.reduction_count = reader_word(reader);
  size_t bytes = program.reduction_count * sizeof *program.reductions;
  program.reductions = duplicate(reader_bytes(reader, bytes), bytes);
  bytes = program.array_count * sizeof *program.arrays;
  program.arrays = duplicate(reader_bytes(reader, bytes), bytes);
  for (int64_t i = 0; i < program.array_count; i++)
    program.has_parts |= (program.arrays[i].flags & PART_FLAGS) != 0;
  return program;
}

static void write_options(char options[OPTION_BYTES], const struct device *device,
                          const struct variant_key *key, const uint64_t *scalars) {
  size_t used = snprintf(options, OPTION_BYTES, "-cl-std=CL1.2 -w%s -DACC_SCHEDULE=%d",
                         device->rounds_correctly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
                         (int)key->schedule);
  if (key->group_size)
    used +=
        snprintf(options + used, OPTION_BYTES - used, " -DACC_GROUP_SIZE=%d", (int)key->group_size);
  if (key->tile.x)
    used += snprintf(options + used, OPTION_BYTES - used,
                     " -DACC_TILE_X=%d -DACC_TILE_Y=%d -DACC_TILE_SPACING=%d", (int)key->tile.x,
                     (int)key->tile.y, (int)key->tile_spacing);
  if (key->is_narrow)
    used += snprintf(options + used, OPTION_BYTES - used, " -DACC_NARROW");
  if (variant_is_reversible(key))
    used += snprintf(options + used, OPTION_BYTES - used, " -DACC_REVERSIBLE");
  if (key->shared_words)
    used += snprintf(options + used, OPTION_BYTES - used, " -DACC_SHARED_WORDS=%d%s",
                     (int)key->shared_words, key->is_staged ? " -DACC_STAGED" : "");
  for (int n = 0; n < ACC_MAX_SIZES; n++)
    if (key->sizes >> n & 1)
      used += snprintf(options + used, OPTION_BYTES - used, " -DACC_SCALAR_%d=%" PRIu64 "ul", n,
                       scalars[n]);
  for (int array = 0; array < MAX_ARRAYS; array++)
    if (key->pitched[array / 64] >> array % 64 & 1)
      used += snprintf(options + used, OPTION_BYTES - used, " -DACC_PITCHED_%d=1", array);
}

const struct variant *program_variant(struct device *device, struct program *program,
                                      const struct variant_key *key, const uint64_t *scalars) {
  for (size_t i = 0; i < program->variant_count; i++)
    if (memcmp(&program->variants[i].key, key, sizeof *key) == 0)
      return &program->variants[i];

  char options[OPTION_BYTES];
  write_options(options, device, key, scalars);
  /* PoCL has a cache of its own, and compiles a second time if it is asked for a binary. */
  bool is_kept = key->version && device->processor.is_gpu;
  int64_t since = journal_now(&device->journal);
  cl_kernel kernel = builder_build(
      device, key->overlap ? program->source_for_overlap : program->source, options, is_kept);
  journal_note(&device->journal, ACTIVITY_BUILD, since);
  size_t max_group_size = 1;
  if (!kernel ||
      !device_check(device,
                    clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                             sizeof max_group_size, &max_group_size, NULL),
                    "describe a kernel"))
    return NULL;
  program->variants = reserve(program->variants, &program->variant_capacity,
                              program->variant_count + 1, sizeof *program->variants);
  struct variant *variant = &program->variants[program->variant_count++];
  *variant = (struct variant){*key, kernel, (int64_t)max_group_size};
  return variant;
}
