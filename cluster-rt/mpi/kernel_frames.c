#include "mpi/kernel_frames.h"

#include "data/devices.h"
#include "data/handles.h"
#include "data/results.h"
#include "data/transfer.h"
#include "mpi/calls_waiting.h"
#include "support/integers.h"
#include "support/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  MOST_BYTES = 1 << 30,
  LIKELY_BYTES = 4096, /* these come with the header, which saves most launches a second copy */
};

static int64_t bytes_of(const struct frames *frames, int64_t count) {
  return ACC_FRAMES_HEADER + count * frames->kernel->frame_bytes;
}

static void copy(struct runtime *runtime, const struct frames *frames, enum way way, char *host,
                 int64_t count) {
  transfer(runtime, way, false, frames->device, host, bytes_of(frames, count));
  runtime_settle(runtime);
}

struct frames frames_create(struct runtime *runtime, const struct acc_kernel *kernel,
                            const struct acc_bounds *bounds) {
  struct frames frames = {.kernel = kernel};
  memcpy(frames.bounds, bounds, kernel->loop_count * sizeof *bounds);
  runtime_open(runtime, &kernel->site);
  int64_t bytes = smaller(smaller(MOST_BYTES, runtime->ranks[0].device.buffer_bytes),
                          devices_free_bytes(runtime, &kernel->site)) /
                  2;
  double iterations = 1;
  for (int64_t i = 0; i < kernel->loop_count; i++)
    iterations *= (double)bounds[i].count;
  frames.room = (int64_t)fmax(1, fmin(iterations, (double)bytes / (double)kernel->frame_bytes));
  frames.device = handle_allocate(runtime, &kernel->site, bytes_of(&frames, frames.room));
  if (!frames.device) {
    report_error(&kernel->site,
                 "the device has no memory left for this kernel's private variables");
    runtime_abort(runtime);
  }
  copy(runtime, &frames, UPLOAD, (char[ACC_FRAMES_HEADER]){0}, 0);
  return frames;
}

void frames_destroy(struct runtime *runtime, struct frames *frames) {
  handle_free(runtime, &frames->kernel->site, frames->device);
  void *arrays[] = {frames->host, frames->landing,  frames->ordered,  frames->calls,
                    frames->open, frames->finished, frames->requests, frames->statuses};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
    free(arrays[i]);
}

static void download_first(struct runtime *runtime, struct frames *frames) {
  int64_t likely = smaller(frames->room, 1 + LIKELY_BYTES / frames->kernel->frame_bytes);
  frames->host = allocate(bytes_of(frames, likely), 1);
  copy(runtime, frames, DOWNLOAD, frames->host, likely);
  frames->count = *(const uint32_t *)frames->host;
  if (frames->count > frames->room) {
    report_error(&frames->kernel->site,
                 "%" PRId64
                 " iterations of this loop call MPI or use a private array, and there is "
                 "room to keep %" PRId64 "; make the calls in a shorter loop of their own",
                 frames->count, frames->room);
    runtime_abort(runtime);
  }
  if (frames->count <= likely)
    return;
  free(frames->host);
  frames->host = allocate_raw(bytes_of(frames, frames->count));
  copy(runtime, frames, DOWNLOAD, frames->host, frames->count);
}

static int by_iteration(const void *one, const void *other) {
  int64_t a = (*(struct acc_request *const *)one)->iteration;
  int64_t b = (*(struct acc_request *const *)other)->iteration;
  return (a > b) - (a < b);
}

static void take_stock(struct frames *frames) {
  int64_t count = frames->count;
  frames->ordered = allocate(count, sizeof *frames->ordered);
  frames->calls = allocate(count, sizeof *frames->calls);
  frames->open = allocate(count, sizeof *frames->open);
  frames->finished = allocate(count, sizeof *frames->finished);
  frames->requests = allocate(count, sizeof *frames->requests);
  frames->statuses = allocate(count, sizeof *frames->statuses);
  for (int64_t n = 0; n < count; n++)
    frames->ordered[n] = (struct acc_request *)(frames->host + bytes_of(frames, n));
  qsort((void *)frames->ordered, count, sizeof *frames->ordered, by_iteration);
  /* Later launches need only as many iterations as there are frames. */
  for (int64_t i = frames->kernel->loop_count - 1; i >= 0; i--) {
    frames->bounds[i].count = smaller(frames->bounds[i].count, larger(1, count));
    count = divide_up(count, frames->bounds[i].count);
  }
}

static void download_again(struct runtime *runtime, struct frames *frames) {
  if (!frames->open_count) {
    copy(runtime, frames, DOWNLOAD, frames->host, frames->count);
    return;
  }
  if (!frames->landing)
    frames->landing = allocate_raw(bytes_of(frames, frames->count));
  copy(runtime, frames, DOWNLOAD, frames->landing, frames->count);
  for (int64_t n = 0; n < frames->count; n++) {
    char *frame = (char *)frames->ordered[n];
    if (!frames->ordered[n]->is_held)
      memcpy(frame, frames->landing + (frame - frames->host), frames->kernel->frame_bytes);
  }
}

/* Returns whether any of the new calls is complete already. */
static bool start_calls(struct runtime *runtime, struct frames *frames) {
  const struct acc_kernel *kernel = frames->kernel;
  size_t old = frames->open_count;
  for (int64_t n = 0; n < frames->count; n++) {
    const struct acc_request *request = frames->ordered[n];
    if (request->is_held || request->call == ACC_FINISHED)
      continue;
    if (request->call < 1 || request->call > kernel->message_count) {
      report_error(&kernel->site, "this kernel wrote outside one of its private arrays");
      runtime_abort(runtime);
    }
    const struct acc_message *message = &kernel->messages[request->call - 1];
    struct whereabouts where = {
        frames->host,
        bytes_at(ACC_FRAMES_ADDRESS + ((const char *)request - frames->host), kernel->frame_bytes),
        0};
    call_open(runtime, &frames->calls[n], (struct acc_site){kernel->site.file, message->line},
              message->kind, request->arguments, &where);
    frames->open[frames->open_count++] = &frames->calls[n];
  }
  calls_start(runtime, frames->open + old, frames->open_count - old, frames->requests + old);
  while (old < frames->open_count && frames->requests[old] != MPI_REQUEST_NULL)
    old++;
  return old < frames->open_count;
}

/* Returns whether the host's frames then differ from the device's. */
static bool finish_calls(struct runtime *runtime, struct frames *frames) {
  size_t kept = 0, finished = 0;
  bool have_changed = false;
  for (size_t i = 0; i < frames->open_count; i++) {
    struct call *call = frames->open[i];
    struct acc_request *request = frames->ordered[call - frames->calls];
    bool is_held = frames->requests[i] != MPI_REQUEST_NULL;
    have_changed |= is_held != request->is_held || (!is_held && call->writes_frame);
    request->is_held = is_held;
    if (is_held) {
      frames->open[kept] = call;
      frames->requests[kept++] = frames->requests[i];
    } else {
      frames->finished[finished] = call;
      frames->statuses[finished++] = frames->statuses[i];
    }
  }
  frames->open_count = kept;
  calls_finish(runtime, frames->finished, frames->statuses, finished);
  return have_changed;
}

const struct acc_bounds *frames_serve(struct runtime *runtime, void *context, uint64_t *scalars) {
  struct frames *frames = context;
  if (frames->host) {
    download_again(runtime, frames);
  } else {
    download_first(runtime, frames);
    take_stock(frames);
  }
  results_report(runtime);
  bool some_can_go_on = start_calls(runtime, frames);
  if (!frames->open_count)
    return NULL;
  calls_wait(runtime, frames->open, frames->open_count, frames->requests, frames->statuses,
             some_can_go_on);
  if (finish_calls(runtime, frames))
    copy(runtime, frames, UPLOAD, frames->host, frames->count);
  scalars[frames->kernel->scalar_count - 1] = frames->count;
  return frames->bounds;
}
