#include "mpi/transit.h"

#include "api/process.h"
#include "support/integers.h"
#include "support/memory.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

static struct operand operand_at(const void *buffer, bool receives) {
  int64_t address = address_of(buffer);
  return (struct operand){pointer_to(address), .argument = observe_argument(address, receives),
                          .read.address = address, .written.address = address};
}

struct transit *transit_new(const char *name, const void *out, const void *in) {
  struct runtime *runtime = process_enter(&(struct acc_site){name, 0});
  struct transit *transit = allocate(1, sizeof *transit);
  *transit = (struct transit){name, runtime, operand_at(out, false), .in = operand_at(in, true)};
  return transit;
}

static _Noreturn void fail_outside(const struct transit *transit, struct range bytes) {
  const struct acc_site site = {transit->name, 0};
  const struct mapping *mapping = table_find(&transit->runtime->table, bytes);
  if (mapping && !mapping_is_on_host(mapping)) {
    report_error(&site,
                 "a buffer that spans %" PRId64 " bytes is only partly in the %" PRId64
                 " of %s on the device; check its count and datatype",
                 range_bytes(bytes), range_bytes(mapping->host), mapping->description);
    if (mapping->site.line)
      report_note(&mapping->site, "%s was made present here", mapping->description);
  } else {
    report_error(&site,
                 "the device pointer %p leads to no data; keep its array present until the call "
                 "is complete",
                 pointer_to(bytes.start));
  }
  runtime_abort(transit->runtime);
}

static bool is_device_byte(const struct transit *transit, int64_t address) {
  return reserved_may_hold(address) && table_find(&transit->runtime->table, bytes_at(address, 1));
}

static void add(struct transit *transit, struct operand *operand, struct mirror *mirror,
                struct items items) {
  struct range hull = datatype_hull(items.type, items.count);
  hull = bytes_at(mirror->address + items.at + hull.start, range_bytes(hull));
  if (range_is_empty(hull))
    return;
  operand->is_on_device |= reserved_may_hold(hull.start) || reserved_may_hold(hull.end - 1);
  if (operand->is_on_device &&
      !(is_device_byte(transit, hull.start) && is_device_byte(transit, hull.end - 1)))
    fail_outside(transit, hull);
  if (operand->is_on_device || observer_records)
    typemap_add(&mirror->map, items.type, items.at, items.count);
}

void transit_reads(struct transit *transit, struct operand *operand, struct items items) {
  add(transit, operand, &operand->read, items);
}

void transit_writes(struct transit *transit, struct operand *operand, struct items items) {
  add(transit, operand, &operand->written, items);
}

/* A face of a grid spans nearly all of the grid, so its mirror would take as many pages. The ranks'
 * machines are alike, so packed data is the bare bytes. */
void operand_pack(struct operand *operand, int *count, MPI_Datatype *type) {
  const struct typemap *map = operand->read.map.count ? &operand->read.map : &operand->written.map;
  if (!operand->is_on_device || map->count < 2 || map->bytes > INT_MAX)
    return;
  operand->read.is_packed = operand->written.is_packed = true;
  *count = (int)map->bytes;
  *type = MPI_PACKED;
}

/* From the buffer's start: on one rank, MPICH 4.0's MPI_Allgatherv writes there whatever the place.
 */
static struct range room_for(const struct mirror *mirror) {
  if (mirror->is_packed)
    return (struct range){0, mirror->map.bytes};
  return range_hull(typemap_hull(&mirror->map), (struct range){0, mirror->address != 0});
}

static void require_present(const struct transit *transit, const struct mirror *mirror) {
  if (mirror_is_present(transit->runtime, mirror))
    return;
  struct range hull = typemap_hull(&mirror->map);
  fail_outside(transit, bytes_at(mirror->address + hull.start, range_bytes(hull)));
}

static void make_room(struct transit *transit, struct operand *operand) {
  if (!operand->is_on_device)
    return;
  require_present(transit, &operand->written);
  mirror_make_room(transit->runtime, &operand->read,
                   range_hull(room_for(&operand->read), room_for(&operand->written)));
  operand->buffer = operand->written.buffer = operand->read.buffer;
}

static void observe_on_host(const struct operand *operand, const struct mirror *mirror,
                            int64_t bytes) {
  for (size_t i = 0; i < mirror->map.count && bytes > 0; i++) {
    struct range piece = mirror->map.pieces[i];
    observe_message(operand->argument,
                    bytes_at(mirror->address + piece.start, smaller(bytes, range_bytes(piece))),
                    mirror == &operand->written);
    bytes -= range_bytes(piece);
  }
}

void transit_restart(struct transit *transit, const char *name) {
  struct operand *operands[] = {&transit->out, &transit->in};
  struct mirror *fetched[2];
  size_t count = 0;
  for (int i = 0; i < 2; i++) {
    struct operand *operand = operands[i];
    operand->written.received = operand->written.map.bytes;
    if (operand->is_on_device) {
      require_present(transit, &operand->read);
      fetched[count++] = &operand->read;
    } else {
      observe_on_host(operand, &operand->read, operand->read.map.bytes);
    }
  }
  if (count)
    process_charge(&(struct acc_site){name, 0});
  mirrors_fetch(transit->runtime, fetched, count);
  transit->is_active = true;
}

void transit_start(struct transit *transit) {
  make_room(transit, &transit->out);
  make_room(transit, &transit->in);
  if (!transit->is_persistent)
    transit_restart(transit, transit->name);
  process_leave();
}

void transit_prepare(struct transit *transit) {
  transit->is_persistent = true;
  transit_start(transit);
}

void transit_note_status(struct transit *transit, const MPI_Status *status) {
  if (!transit->has_status)
    return;
  int is_cancelled = 0;
  MPI_Count bytes = 0;
  PMPI_Test_cancelled(status, &is_cancelled);
  if (!is_cancelled)
    PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
  transit->in.written.received = larger(bytes, 0);
}

void transits_deliver(struct transit *const *transits, size_t count, const char *name) {
  struct mirror **delivered = allocate(count, sizeof *delivered);
  size_t delivered_count = 0;
  for (size_t i = 0; i < count; i++) {
    struct operand *in = &transits[i]->in;
    if (!transits[i]->is_active)
      continue;
    transits[i]->is_active = false;
    if (in->is_on_device && in->written.received) {
      require_present(transits[i], &in->written);
      delivered[delivered_count++] = &in->written;
    } else {
      observe_on_host(in, &in->written, in->written.received);
    }
  }
  if (delivered_count) {
    process_charge(&(struct acc_site){name, 0});
    process_count_as(CALL_ATTENDANT);
    mirrors_deliver(transits[0]->runtime, delivered, delivered_count);
  }
  free(delivered);
}

void transit_free(struct transit *transit) {
  mirror_close(&transit->out.read);
  mirror_close(&transit->in.read);
  mirror_close(&transit->in.written);
  free(transit);
}

/* A truncated receive fails, but its status says what came. */
int transit_finish(struct transit *transit, int error, const MPI_Status *status) {
  process_enter(&(struct acc_site){transit->name, 0});
  int kind = error;
  if (error != MPI_SUCCESS)
    PMPI_Error_class(error, &kind);
  if (kind == MPI_SUCCESS || (kind == MPI_ERR_TRUNCATE && status)) {
    if (status)
      transit_note_status(transit, status);
    transits_deliver(&transit, 1, transit->name);
  }
  transit_free(transit);
  process_leave();
  return error;
}
