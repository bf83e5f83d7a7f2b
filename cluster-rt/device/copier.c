#include "device/copier.h"

#include "device/conveyor.h"
#include "support/crew.h"
#include "support/integers.h"

enum { MAX_COPY_BYTES = 1 << 30, MAX_PITCH = 1 << 30, FEWEST_RECTANGLE_ROWS = 3 };
enum { LEAST_CONVEYED_BYTES = 512 << 10, LEAST_MAPPED_BYTES = 4 << 20 };

/* The arguments that place one copy among the others. */
struct turn {
  cl_command_queue queue;
  cl_uint wait_count;
  const cl_event *waits;
  cl_event *done;
};

static struct turn next_turn(const struct copier *copier, cl_event *done) {
  const struct chain *chain = copier->chain;
  if (!chain)
    return (struct turn){copier->device->queue, 0, NULL, NULL};
  return (struct turn){copier->device->copy_queues[copier->direction], chain->last != NULL,
                       chain->last ? &chain->last : NULL, done};
}

static void end_turn(struct copier *copier, cl_int status, cl_event done) {
  device_check(copier->device, status, "copy an array");
  copier->enqueued = true;
  copier->device->is_busy |= !copier->chain;
  if (!done)
    return;
  if (copier->chain->last)
    clReleaseEvent(copier->chain->last);
  copier->chain->last = done;
}

static void convey(const struct copier *copier, struct load load) {
  cl_event mark = copier->bypass ? NULL : device_mark(copier->device);
  load.after = copier->bypass ? copier->bypass->after : mark;
  (copier->direction == TO_DEVICE ? conveyor_upload : conveyor_download)(copier->device, load);
  if (mark)
    clReleaseEvent(mark);
}

/* A CPU's driver would copy with one thread. */
static void copy_mapped(const struct copier *copier, int64_t offset, char *host, int64_t bytes) {
  struct device *device = copier->device;
  bool uploads = copier->direction == TO_DEVICE;
  cl_int status = CL_SUCCESS;
  char *mapped = clEnqueueMapBuffer(device->queue, copier->buffer, CL_TRUE,
                                    uploads ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ, offset,
                                    bytes, 0, NULL, NULL, &status);
  if (!device_check(device, status, "copy an array"))
    return;
  crew_copy(uploads ? mapped : host, uploads ? host : mapped, bytes);
  device_check(device,
               clEnqueueUnmapMemObject(device->queue, copier->buffer, mapped, 0, NULL, NULL),
               "copy an array");
  device->is_busy = true;
}

static void copy_line(struct copier *copier, int64_t offset, char *host, int64_t bytes) {
  if (!copier->device->processor.is_gpu && !copier->chain && bytes >= LEAST_MAPPED_BYTES) {
    copy_mapped(copier, offset, host, bytes);
    return;
  }
  if (copier->device->processor.is_gpu && !copier->chain &&
      (copier->bypass || bytes >= LEAST_CONVEYED_BYTES)) {
    convey(copier, (struct load){copier->buffer, offset, host, bytes, NULL});
    return;
  }
  for (int64_t at = 0; at < bytes && !copier->device->failed; at += MAX_COPY_BYTES) {
    size_t count = smaller(bytes - at, MAX_COPY_BYTES);
    cl_event done = NULL;
    struct turn turn = next_turn(copier, &done);
    cl_int status =
        copier->direction == TO_DEVICE
            ? clEnqueueWriteBuffer(turn.queue, copier->buffer, CL_FALSE, offset + at, count,
                                   host + at, turn.wait_count, turn.waits, turn.done)
            : clEnqueueReadBuffer(turn.queue, copier->buffer, CL_FALSE, offset + at, count,
                                  host + at, turn.wait_count, turn.waits, turn.done);
    end_turn(copier, status, done);
  }
}

/* Copies `width` bytes of each of the first `rows` pieces, from `skip` bytes into them. */
static void copy_rectangle(struct copier *copier, int64_t skip, int64_t width, int64_t rows) {
  if (!width || copier->device->failed)
    return;
  int64_t offset = copier->offset + skip, pitch = copier->buffer_pitch;
  size_t origin[] = {offset % pitch, offset / pitch, 0}, zero[] = {0, 0, 0};
  size_t region[] = {width, rows, 1};
  cl_event done = NULL;
  struct turn turn = next_turn(copier, &done);
  cl_int status =
      copier->direction == TO_DEVICE
          ? clEnqueueWriteBufferRect(turn.queue, copier->buffer, CL_FALSE, origin, zero, region,
                                     pitch, 0, copier->host_pitch, 0, copier->host + skip,
                                     turn.wait_count, turn.waits, turn.done)
          : clEnqueueReadBufferRect(turn.queue, copier->buffer, CL_FALSE, origin, zero, region,
                                    pitch, 0, copier->host_pitch, 0, copier->host + skip,
                                    turn.wait_count, turn.waits, turn.done);
  end_turn(copier, status, done);
}

/* Drivers differ on rectangles that cross a multiple of the pitch, or whose last row's pitch ends
 * past the buffer, so neither is ever asked for. */
void copier_flush(struct copier *copier) {
  int64_t row = 0;
  if (copier->rows >= FEWEST_RECTANGLE_ROWS) {
    int64_t left =
        smaller(copier->width, copier->buffer_pitch - copier->offset % copier->buffer_pitch);
    row = copier->rows - 2;
    copy_rectangle(copier, 0, left, row);
    copy_rectangle(copier, left, copier->width - left, row);
  }
  for (; row < copier->rows; row++)
    copy_line(copier, copier->offset + row * copier->buffer_pitch,
              copier->host + row * copier->host_pitch, copier->width);
  copier->rows = 0;
}

static bool extend(struct copier *copier, int64_t offset, const char *host, int64_t bytes) {
  if (!copier->rows)
    return false;
  int64_t buffer_step = offset - copier->offset, host_step = host - copier->host;
  if (copier->rows == 1 && buffer_step == copier->width && host_step == copier->width) {
    copier->width += bytes;
    return true;
  }
  if (copier->rows == 1) {
    copier->buffer_pitch = buffer_step;
    copier->host_pitch = host_step;
  }
  bool continues = bytes == copier->width && buffer_step == copier->rows * copier->buffer_pitch &&
                   host_step == copier->rows * copier->host_pitch &&
                   larger(buffer_step, host_step) < MAX_PITCH;
  copier->rows += continues;
  return continues;
}

void copier_add(struct copier *copier, int64_t offset, char *host, int64_t bytes) {
  if (extend(copier, offset, host, bytes))
    return;
  copier_flush(copier);
  copier->offset = offset;
  copier->host = host;
  copier->width = bytes;
  copier->rows = 1;
}

void copier_finish(struct copier *copier) {
  copier_flush(copier);
  /* Even after a failure, since earlier copies may still be using the host memory. */
  if (!copier->enqueued)
    return;
  device_check(copier->device, clFinish(copier->device->queue), "copy an array");
  copier->device->is_busy = false;
}
