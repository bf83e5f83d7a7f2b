#include "halo.h"

static void add_side(const struct job *job, struct halo *halo, int neighbour, struct rows edge,
                     int first_ghost) {
  halo->sides[halo->side_count++] =
      (struct side){neighbour, edge, first_ghost, job_pinned_memory(job, halo->bytes),
                    job_pinned_memory(job, halo->bytes)};
}

struct halo halo_new(const struct job *job, int depth, struct rows band) {
  struct halo halo = {.bytes = sizeof(double) * job->n * depth, .interior = band};
  int first = job->rows.first, end = job->rows.end;
  if (job->rank > 0) {
    add_side(job, &halo, job->rank - 1, (struct rows){first, first + depth}, first - depth);
    halo.interior.first = first + depth;
  }
  if (job->rank < job->rank_count - 1) {
    add_side(job, &halo, job->rank + 1, (struct rows){end - depth, end}, end);
    halo.interior.end = end - depth;
  }
  return halo;
}

/* What is queued on `later` from now on waits for all that is on `earlier`. */
static void order(cl_command_queue earlier, cl_command_queue later) {
  if (earlier == later)
    return;
  cl_event reached;
  check(clEnqueueMarkerWithWaitList(earlier, 0, NULL, &reached), "mark a queue");
  check(clFlush(earlier), "flush a queue");
  check(clEnqueueBarrierWithWaitList(later, 1, &reached, NULL), "order two queues");
  clReleaseEvent(reached);
}

/* Returns the event of the last copy, which the queue runs last. */
static cl_event download_edges(const struct job *job, const struct halo *halo,
                               struct matrix written) {
  cl_event copied = NULL;
  order(job->compute, job->copies);
  for (int i = 0; i < halo->side_count; i++) {
    const struct side *side = &halo->sides[i];
    check(clEnqueueReadBuffer(job->copies, written.buffer, CL_FALSE,
                              matrix_offset(job, written, side->edge.first), halo->bytes,
                              side->outgoing, 0, NULL, i == halo->side_count - 1 ? &copied : NULL),
          "download an edge");
  }
  check(clFlush(job->copies), "flush a queue");
  return copied;
}

static void exchange(const struct job *job, const struct halo *halo) {
  MPI_Request requests[4];
  int count = 0;
  for (int i = 0; i < halo->side_count; i++) {
    const struct side *side = &halo->sides[i];
    MPI_Irecv(side->incoming, halo->bytes, MPI_BYTE, side->neighbour, 0, MPI_COMM_WORLD,
              &requests[count++]);
    MPI_Isend(side->outgoing, halo->bytes, MPI_BYTE, side->neighbour, 0, MPI_COMM_WORLD,
              &requests[count++]);
  }
  job_wait_for_requests(job, count, requests);
}

/* The next step's download follows these copies on their queue, so its exchange cannot overwrite
 * `incoming` too soon. */
static void upload_ghosts(const struct job *job, const struct halo *halo, struct matrix written) {
  for (int i = 0; i < halo->side_count; i++) {
    const struct side *side = &halo->sides[i];
    check(clEnqueueWriteBuffer(job->copies, written.buffer, CL_FALSE,
                               matrix_offset(job, written, side->first_ghost), halo->bytes,
                               side->incoming, 0, NULL, NULL),
          "upload a halo");
  }
  order(job->copies, job->compute);
}

void halo_step(const struct job *job, const struct halo *halo, const struct kernel *kernel,
               struct matrix written) {
  if (!halo->side_count) {
    kernel_run(job, kernel, halo->interior);
    return;
  }
  for (int i = 0; i < halo->side_count; i++)
    kernel_run(job, kernel, halo->sides[i].edge);
  cl_event downloaded = download_edges(job, halo, written);
  kernel_run(job, kernel, halo->interior);
  check(clFlush(job->compute), "flush a queue");
  job_wait_for_event(job, downloaded);
  exchange(job, halo);
  upload_ghosts(job, halo, written);
}
