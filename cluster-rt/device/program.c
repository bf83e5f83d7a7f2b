#include "device/program.h"

#include "device/signals.h"
#include "support/memory.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { OPTION_BYTES = 256 + 24 * MAX_ARRAYS + 40 * ACC_MAX_SIZES };

struct program program_read(struct reader *reader) {
  struct program program = {0};
  program.place = duplicate_text(reader_text(reader));
  program.source = duplicate_text(reader_text(reader));
  program.source_for_overlap = duplicate_text(reader_text(reader));
  program.private_bytes = reader_word(reader);
  program.gpu_tile = *(const struct acc_tile *)reader_bytes(reader, sizeof program.gpu_tile);
  program.cpu_tile = *(const struct acc_tile *)reader_bytes(reader, sizeof program.cpu_tile);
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
  for (int n = 0; n < ACC_MAX_SIZES; n++)
    if (key->version.sizes >> n & 1)
      used += snprintf(options + used, OPTION_BYTES - used, " -DACC_SCALAR_%d=%" PRIu64 "ul", n,
                       scalars[n]);
  for (int array = 0; array < MAX_ARRAYS; array++)
    if (key->pitched[array / 64] >> array % 64 & 1)
      used += snprintf(options + used, OPTION_BYTES - used, " -DACC_PITCHED_%d=1", array);
}

static void report_build(struct device *device, cl_program built, cl_int status) {
  size_t bytes = 0;
  clGetProgramBuildInfo(built, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
  char *log = allocate(bytes + 1, 1);
  clGetProgramBuildInfo(built, device->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
  device_fail(device, "the OpenCL driver could not build this kernel (error %d); its log is:\n%s",
              status, log);
  free(log);
}

static cl_kernel build(struct device *device, const char *source, const char *options) {
  cl_int status = CL_SUCCESS;
  cl_program built = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
  if (!device_check(device, status, "take a kernel's source"))
    return NULL;
  cl_kernel kernel = NULL;
  status = clBuildProgram(built, 1, &device->id, options, NULL, NULL);
  if (status == CL_SUCCESS)
    kernel = clCreateKernel(built, "acc_main", &status);
  if (status != CL_SUCCESS)
    report_build(device, built, status);
  clReleaseProgram(built);
  return kernel;
}

/* Only a first build starts the driver's compiler, and the program is waiting for that one. Later
 * builds run beside the program, which may be changing its handlers itself. */
static cl_kernel build_keeping_signals(struct device *device, const char *source,
                                       const char *options) {
  if (device->has_built)
    return build(device, source, options);
  device->has_built = true;
  struct signal_handlers handlers;
  signals_save(&handlers);
  cl_kernel kernel = build(device, source, options);
  signals_restore(&handlers);
  return kernel;
}

const struct variant *program_variant(struct device *device, struct program *program,
                                      const struct variant_key *key, const uint64_t *scalars) {
  for (size_t i = 0; i < program->variant_count; i++)
    if (memcmp(&program->variants[i].key, key, sizeof *key) == 0)
      return &program->variants[i];

  char options[OPTION_BYTES];
  write_options(options, device, key, scalars);
  int64_t since = journal_now(&device->journal);
  cl_kernel kernel = build_keeping_signals(
      device, key->overlap ? program->source_for_overlap : program->source, options);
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
