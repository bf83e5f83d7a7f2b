#include "mpi/mirror.h"

#include "data/observer.h"
#include "data/transfer.h"
#include "support/integers.h"
#include "support/memory.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* A large area is mapped, so that the gaps of a datatype take no memory. The latest are kept, since
 * faulting their pages in again would cost more than the copy. */
enum { MAPPED_BYTES = 128 << 10, SPARE_COUNT = 32, SPARE_BYTES = 512 << 20 };
enum { ALIGNMENT = _Alignof(max_align_t) };

static struct area spares[SPARE_COUNT]; /* the oldest first */
static int spare_count;
static int64_t spare_bytes;

static struct area take_spare(int i) {
  struct area area = spares[i];
  memmove(spares + i, spares + i + 1, (--spare_count - i) * sizeof *spares);
  spare_bytes -= area.bytes;
  return area;
}

static struct area area_new(struct runtime *runtime, int64_t bytes) {
  if (bytes < MAPPED_BYTES)
    return (struct area){allocate_raw(bytes), bytes};
  for (int i = spare_count - 1; i >= 0; i--)
    if (bytes <= spares[i].bytes && spares[i].bytes / 2 <= bytes)
      return take_spare(i);
  char *start =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    report_error(&(struct acc_site){"acccluster", 0},
                 "no host address space left for an MPI buffer that spans %" PRId64
                 " bytes; raise ulimit -v",
                 bytes);
    runtime_abort(runtime);
  }
  return (struct area){start, bytes};
}

static void area_free(struct area area) {
  if (area.bytes < MAPPED_BYTES) {
    free(area.start);
    return;
  }
  spares[spare_count++] = area;
  spare_bytes += area.bytes;
  while (spare_count == SPARE_COUNT || spare_bytes > SPARE_BYTES) {
    struct area oldest = take_spare(0);
    munmap(oldest.start, oldest.bytes);
  }
}

/* The mapping that has the address, or null. Most pieces lie in the same one as the last. */
static const struct mapping *find(const struct runtime *runtime, const struct mapping *last,
                                  int64_t address) {
  bool is_same = last && last->host.start <= address && address < last->host.end;
  return is_same ? last : table_find(&runtime->table, bytes_at(address, 1));
}

bool mirror_is_present(const struct runtime *runtime, const struct mirror *mirror) {
  const struct mapping *mapping = NULL;
  for (size_t i = 0; i < mirror->map.count; i++) {
    struct range piece = mirror->map.pieces[i];
    for (int64_t at = mirror->address + piece.start; at < mirror->address + piece.end;
         at = mapping->host.end)
      if (!(mapping = find(runtime, mapping, at)))
        return false;
  }
  return true;
}

void mirror_make_room(struct runtime *runtime, struct mirror *mirror, struct range hull) {
  mirror->area = area_new(runtime, range_bytes(hull) + ALIGNMENT);
  mirror->buffer = pointer_to(address_of(mirror->area.start) +
                              modulo(mirror->address + hull.start, ALIGNMENT) - hull.start);
}

bool mirror_open(struct runtime *runtime, struct mirror *mirror, int64_t address, int64_t count,
                 MPI_Datatype type) {
  *mirror = (struct mirror){.address = address};
  struct range hull = datatype_hull(type, count);
  /* An absurd count is refused before its pieces are listed. */
  if (!range_is_empty(hull) &&
      !(find(runtime, NULL, address + hull.start) && find(runtime, NULL, address + hull.end - 1)))
    return false;
  mirror->map = datatype_typemap(type, count);
  if (!mirror_is_present(runtime, mirror)) {
    mirror_close(mirror);
    return false;
  }
  mirror->received = mirror->map.bytes;
  mirror_make_room(runtime, mirror, hull);
  return true;
}

void mirror_close(struct mirror *mirror) {
  area_free(mirror->area);
  free(mirror->map.pieces);
  *mirror = (struct mirror){0};
}

/* Bytes of a mirror that lie together in a block. */
struct leg {
  struct block *block;
  struct segment segment;
};

struct legs {
  struct leg *items;
  size_t count, capacity;
};

static void add_legs(const struct runtime *runtime, struct legs *legs, const struct mirror *mirror,
                     enum way way) {
  const struct mapping *mapping = NULL;
  int64_t done = 0, bytes = way == UPLOAD ? mirror->received : mirror->map.bytes;
  for (size_t i = 0; i < mirror->map.count; i++)
    for (struct range rest = mirror->map.pieces[i]; done < bytes && !range_is_empty(rest);) {
      int64_t at = mirror->address + rest.start;
      mapping = find(runtime, mapping, at);
      assert(mapping);
      int64_t taken = smaller(smaller(range_bytes(rest), bytes - done), mapping->host.end - at);
      legs->items = reserve(legs->items, &legs->capacity, legs->count + 1, sizeof *legs->items);
      int64_t host = address_of(mirror->buffer) + (mirror->is_packed ? done : rest.start);
      legs->items[legs->count++] =
          (struct leg){mapping->block, {bytes_at(mapping_offset(mapping, at), taken), host}};
      observe_mirror(bytes_at(at, taken), way);
      rest.start += taken;
      done += taken;
    }
}

static int compare_legs(const void *left, const void *right) {
  const struct leg *a = left, *b = right;
  int64_t difference = a->block != b->block ? a->block->number - b->block->number
                                            : a->segment.offsets.start - b->segment.offsets.start;
  return (difference > 0) - (difference < 0);
}

/* By block, and then by offset. The caller frees the items. */
static struct legs legs_of(const struct runtime *runtime, struct mirror *const *mirrors,
                           size_t count, enum way way) {
  struct legs legs = {0};
  for (size_t i = 0; i < count; i++)
    add_legs(runtime, &legs, mirrors[i], way);
  for (size_t i = 1; i < legs.count; i++)
    if (compare_legs(&legs.items[i - 1], &legs.items[i]) > 0) {
      qsort(legs.items, legs.count, sizeof *legs.items, compare_legs);
      break;
    }
  return legs;
}

/* Of two sorted legs, the one that reaches further. `reach` may be null. */
static const struct leg *further(const struct leg *reach, const struct leg *leg) {
  bool stays =
      reach && reach->block == leg->block && reach->segment.offsets.end >= leg->segment.offsets.end;
  return stays ? reach : leg;
}

/* How many of a leg's first bytes an earlier one has too. A shipment takes each byte once. */
static int64_t repeated_bytes(const struct leg *reach, const struct leg *leg) {
  if (!reach || reach->block != leg->block)
    return 0;
  return larger(0, range_bytes(range_intersection(reach->segment.offsets, leg->segment.offsets)));
}

static void ship(struct runtime *runtime, const struct legs *legs, enum way way) {
  struct shipment shipment = {.way = way, .is_data = true};
  const struct leg *reach = NULL;
  for (const struct leg *leg = legs->items; leg < legs->items + legs->count; leg++) {
    int64_t skip = repeated_bytes(reach, leg);
    struct range offsets = leg->segment.offsets;
    shipment_add(runtime, &shipment, leg->block, (struct range){offsets.start + skip, offsets.end},
                 leg->segment.host + skip);
    leg->block->is_written |= way == UPLOAD;
    reach = further(reach, leg);
  }
  shipment_send(runtime, &shipment);
  if (legs->count && runtime->has_borrowed)
    runtime_settle(runtime);
}

static void copy_repeated(const struct legs *legs) {
  const struct leg *reach = NULL;
  for (const struct leg *leg = legs->items; leg < legs->items + legs->count; leg++) {
    int64_t bytes = repeated_bytes(reach, leg);
    if (bytes)
      memmove(pointer_to(leg->segment.host),
              pointer_to(reach->segment.host +
                         (leg->segment.offsets.start - reach->segment.offsets.start)),
              bytes);
    reach = further(reach, leg);
  }
}

void mirrors_fetch(struct runtime *runtime, struct mirror *const *mirrors, size_t count) {
  struct legs legs = legs_of(runtime, mirrors, count, DOWNLOAD);
  ship(runtime, &legs, DOWNLOAD);
  copy_repeated(&legs);
  free(legs.items);
}

void mirrors_deliver(struct runtime *runtime, struct mirror *const *mirrors, size_t count) {
  struct legs legs = legs_of(runtime, mirrors, count, UPLOAD);
  ship(runtime, &legs, UPLOAD);
  free(legs.items);
}
