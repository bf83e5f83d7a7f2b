#include "mpi/datatypes.h"

#include "support/host.h"
#include "support/integers.h"
#include "support/memory.h"

#include <stdlib.h>

/* One item of a type, and the distance to the next. */
struct item {
  struct typemap map;
  int64_t extent;
  struct range hull; /* only of one that is cached */
};

/* The arguments of the call that made a type. */
struct contents {
  int combiner, type_count;
  int *integers;
  MPI_Aint *addresses;
  MPI_Datatype *types;
};

static void add_piece(struct typemap *map, struct range piece) {
  if (range_is_empty(piece))
    return;
  map->bytes += range_bytes(piece);
  if (map->count && map->pieces[map->count - 1].end == piece.start) {
    map->pieces[map->count - 1].end = piece.end;
    return;
  }
  map->pieces = reserve(map->pieces, &map->capacity, map->count + 1, sizeof *map->pieces);
  map->pieces[map->count++] = piece;
}

static void add_items(struct typemap *map, const struct item *item, int64_t at, int64_t count) {
  const struct range *pieces = item->map.pieces;
  if (item->map.count == 1 && item->map.bytes == item->extent) {
    add_piece(map, bytes_at(at + pieces->start, count * item->extent));
    return;
  }
  for (int64_t i = 0; i < count && item->map.count; i++, at += item->extent)
    for (const struct range *piece = pieces; piece < pieces + item->map.count; piece++)
      add_piece(map, bytes_at(at + piece->start, range_bytes(*piece)));
}

int64_t datatype_extent(MPI_Datatype type) {
  MPI_Count lower = 0, extent = 0;
  PMPI_Type_get_extent_x(type, &lower, &extent);
  return extent;
}

static struct range true_bounds(MPI_Datatype type) {
  MPI_Count lower = 0, extent = 0;
  PMPI_Type_get_true_extent_x(type, &lower, &extent);
  return bytes_at(lower, extent);
}

static int64_t size_of(MPI_Datatype type) {
  MPI_Count size = 0;
  PMPI_Type_size_x(type, &size);
  return size;
}

static bool is_predefined(MPI_Datatype type) {
  int integers = 0, addresses = 0, types = 0, combiner = 0;
  PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
  return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_REAL ||
         combiner == MPI_COMBINER_F90_COMPLEX || combiner == MPI_COMBINER_F90_INTEGER;
}

/* Only a pair such as MPI_SHORT_INT has a gap, which comes before its int. */
static struct item predefined_item(MPI_Datatype type) {
  struct item item = {.extent = datatype_extent(type)};
  struct range bounds = true_bounds(type);
  int64_t size = size_of(type), tail = size == range_bytes(bounds) ? 0 : sizeof(int);
  add_piece(&item.map, bytes_at(bounds.start, size - tail));
  add_piece(&item.map, bytes_at(bounds.end - tail, tail));
  return item;
}

static struct contents contents_of(MPI_Datatype type) {
  struct contents made = {0};
  int integers = 0, addresses = 0;
  PMPI_Type_get_envelope(type, &integers, &addresses, &made.type_count, &made.combiner);
  made.integers = allocate(integers, sizeof(int));
  made.addresses = allocate(addresses, sizeof(MPI_Aint));
  made.types = allocate(made.type_count, sizeof(MPI_Datatype));
  PMPI_Type_get_contents(type, integers, addresses, made.type_count, made.integers, made.addresses,
                         made.types);
  return made;
}

static void contents_free(struct contents *made) {
  for (int i = 0; i < made->type_count; i++)
    if (!is_predefined(made->types[i]))
      PMPI_Type_free(&made->types[i]);
  free(made->integers);
  free(made->addresses);
  free(made->types);
}

/* One dimension of a subarray or a distributed array: runs of `width` of its indices, from `first`
 * on and `period` apart. */
struct runs {
  int64_t size, first, width, period;
};

/* The item becomes one whole line of that dimension. */
static void add_dimension(struct item *item, struct runs runs) {
  struct item line = {.extent = item->extent * runs.size};
  for (int64_t index = runs.first; index < runs.size; index += runs.period)
    add_items(&line.map, item, index * item->extent, smaller(runs.width, runs.size - index));
  free(item->map.pieces);
  *item = line;
}

static void cut_subarray(struct item *item, const int *integers) {
  int count = integers[0];
  const int *sizes = integers + 1, *widths = sizes + count, *starts = widths + count;
  for (int i = 0; i < count; i++) {
    int d = starts[count] == MPI_ORDER_C ? count - 1 - i : i;
    add_dimension(item, (struct runs){sizes[d], starts[d], widths[d], sizes[d]});
  }
}

static int64_t dealt_width(int distribution, int argument, int size, int parts) {
  if (distribution == MPI_DISTRIBUTE_NONE)
    return size;
  if (argument != MPI_DISTRIBUTE_DFLT_DARG)
    return argument;
  return distribution == MPI_DISTRIBUTE_BLOCK ? divide_up(size, parts) : 1;
}

/* The grid of ranks is in C's order, whichever the array is in. */
static void cut_distributed(struct item *item, const int *integers) {
  int count = integers[2];
  const int *sizes = integers + 3, *distributions = sizes + count;
  const int *arguments = distributions + count, *parts = arguments + count;
  for (int i = 0; i < count; i++) {
    int d = parts[count] == MPI_ORDER_C ? count - 1 - i : i, rank = integers[1];
    for (int later = d + 1; later < count; later++)
      rank /= parts[later];
    int64_t width = dealt_width(distributions[d], arguments[d], sizes[d], parts[d]);
    add_dimension(item, (struct runs){sizes[d], rank % parts[d] * width, width, parts[d] * width});
  }
}

/* Where the i-th block of a type starts, in bytes; `extent` is that of the block's own type. */
static int64_t block_start(const struct contents *made, int64_t i, int64_t extent) {
  switch (made->combiner) {
  case MPI_COMBINER_VECTOR:
    return i * made->integers[2] * extent;
  case MPI_COMBINER_HVECTOR:
    return i * made->addresses[0];
  case MPI_COMBINER_INDEXED:
    return made->integers[1 + made->integers[0] + i] * extent;
  case MPI_COMBINER_INDEXED_BLOCK:
    return made->integers[2 + i] * extent;
  default:
    return made->addresses[i];
  }
}

static int64_t block_length(const struct contents *made, int64_t i) {
  bool varies = made->combiner == MPI_COMBINER_INDEXED || made->combiner == MPI_COMBINER_HINDEXED;
  return made->integers[varies ? 1 + i : 1];
}

static struct item item_of(MPI_Datatype type);

static struct typemap map_of_struct(const struct contents *made) {
  struct typemap map = {0};
  for (int i = 0; i < made->type_count; i++) {
    struct item member = item_of(made->types[i]);
    add_items(&map, &member, made->addresses[i], made->integers[1 + i]);
    free(member.map.pieces);
  }
  return map;
}

static struct typemap map_of_one_type(const struct contents *made) {
  struct item old = item_of(made->types[0]);
  struct typemap map = {0};
  switch (made->combiner) {
  case MPI_COMBINER_DUP:
  case MPI_COMBINER_RESIZED:
    return old.map;
  case MPI_COMBINER_SUBARRAY:
    cut_subarray(&old, made->integers);
    return old.map;
  case MPI_COMBINER_DARRAY:
    cut_distributed(&old, made->integers);
    return old.map;
  case MPI_COMBINER_CONTIGUOUS:
    add_items(&map, &old, 0, made->integers[0]);
    break;
  default:
    for (int i = 0; i < made->integers[0]; i++)
      add_items(&map, &old, block_start(made, i, old.extent), block_length(made, i));
  }
  free(old.map.pieces);
  return map;
}

static struct item item_of(MPI_Datatype type) {
  if (is_predefined(type))
    return predefined_item(type);
  struct item item = {.extent = datatype_extent(type)};
  if (size_of(type) == 0)
    return item;
  struct contents made = contents_of(type);
  item.map = made.combiner == MPI_COMBINER_STRUCT ? map_of_struct(&made) : map_of_one_type(&made);
  contents_free(&made);
  return item;
}

struct range typemap_hull(const struct typemap *map) {
  struct range hull = {0};
  for (size_t i = 0; i < map->count; i++)
    hull = range_hull(hull, map->pieces[i]);
  return hull;
}

static int forget_item(MPI_Datatype type, int key, void *value, void *context) {
  (void)type, (void)key, (void)context;
  free(((struct item *)value)->map.pieces);
  free(value);
  return MPI_SUCCESS;
}

/* An attribute ends with its type, so a handle that MPI gives out again starts afresh. */
static const struct item *cached_item(MPI_Datatype type) {
  static int key = MPI_KEYVAL_INVALID;
  if (key == MPI_KEYVAL_INVALID)
    PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, forget_item, &key, NULL);
  struct item *item = NULL;
  int is_known = 0;
  PMPI_Type_get_attr(type, key, &item, &is_known);
  if (is_known)
    return item;
  item = allocate(1, sizeof *item);
  *item = item_of(type);
  item->hull = typemap_hull(&item->map);
  PMPI_Type_set_attr(type, key, item);
  return item;
}

void typemap_add(struct typemap *map, MPI_Datatype type, int64_t at, int64_t count) {
  if (count > 0 && type != MPI_DATATYPE_NULL)
    add_items(map, cached_item(type), at, count);
}

struct typemap datatype_typemap(MPI_Datatype type, int64_t count) {
  struct typemap map = {0};
  typemap_add(&map, type, 0, count);
  return map;
}

struct range datatype_hull(MPI_Datatype type, int64_t count) {
  if (count <= 0 || type == MPI_DATATYPE_NULL)
    return (struct range){0};
  const struct item *item = cached_item(type);
  int64_t last = (count - 1) * item->extent;
  return item->map.count
             ? (struct range){item->hull.start + smaller(last, 0), item->hull.end + larger(last, 0)}
             : (struct range){0};
}
