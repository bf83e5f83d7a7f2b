/* Random datatypes against what MPI itself packs from a buffer whose bytes know their places. */
#include "unit.h"

#include "mpi/datatypes.h"

#include <stdlib.h>

enum { REACH = 1 << 15, MOST_BYTES = 1 << 15, MOST_BLOCKS = 4, KINDS = 12 };

static MPI_Datatype random_type(uint64_t *seed, int depth);

/* MPICH 4.0 divides by zero when it packs a type that has an empty one inside. */
static MPI_Datatype random_member(uint64_t *seed, int depth) {
  for (;;) {
    MPI_Datatype type = random_type(seed, depth);
    int size = 0;
    MPI_Type_size(type, &size);
    if (size)
      return type;
    MPI_Type_free(&type);
  }
}

static MPI_Datatype random_basic(uint64_t *seed) {
  MPI_Datatype basics[] = {MPI_CHAR,      MPI_SHORT,      MPI_INT,  MPI_DOUBLE,
                           MPI_SHORT_INT, MPI_DOUBLE_INT, MPI_2INT, MPI_C_FLOAT_COMPLEX};
  MPI_Datatype type;
  MPI_Type_dup(basics[pick(seed, 0, COUNT(basics) - 1)], &type);
  return type;
}

static MPI_Datatype random_subarray(uint64_t *seed, MPI_Datatype old) {
  int sizes[3], widths[3], starts[3], count = (int)pick(seed, 1, 3);
  for (int d = 0; d < count; d++) {
    sizes[d] = (int)pick(seed, 1, 4);
    widths[d] = (int)pick(seed, 1, sizes[d]);
    starts[d] = (int)pick(seed, 0, sizes[d] - widths[d]);
  }
  MPI_Datatype type;
  MPI_Type_create_subarray(count, sizes, widths, starts,
                           pick(seed, 0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN, old, &type);
  return type;
}

static MPI_Datatype random_distributed(uint64_t *seed, MPI_Datatype old) {
  int kinds[] = {MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC};
  int sizes[2], ways[2], arguments[2], parts[2], count = (int)pick(seed, 1, 2), ranks = 1;
  for (int d = 0; d < count; d++) {
    sizes[d] = (int)pick(seed, 1, 7);
    ways[d] = kinds[pick(seed, 0, 2)];
    parts[d] = ways[d] == MPI_DISTRIBUTE_NONE ? 1 : (int)pick(seed, 1, 3);
    int least = ways[d] == MPI_DISTRIBUTE_BLOCK ? (sizes[d] + parts[d] - 1) / parts[d] : 1;
    arguments[d] = pick(seed, 0, 1) ? MPI_DISTRIBUTE_DFLT_DARG : least + (int)pick(seed, 0, 2);
    ranks *= parts[d];
  }
  MPI_Datatype type;
  MPI_Type_create_darray(ranks, (int)pick(seed, 0, ranks - 1), count, sizes, ways, arguments, parts,
                         pick(seed, 0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN, old, &type);
  return type;
}

struct blocks {
  int count, lengths[MOST_BLOCKS], indices[MOST_BLOCKS];
  MPI_Aint offsets[MOST_BLOCKS];
};

static struct blocks random_blocks(uint64_t *seed) {
  struct blocks blocks = {.count = (int)pick(seed, 1, MOST_BLOCKS)};
  for (int i = 0; i < MOST_BLOCKS; i++) {
    blocks.lengths[i] = (int)pick(seed, pick(seed, 0, 7) > 0, 3);
    blocks.indices[i] = (int)pick(seed, -4, 6);
    blocks.offsets[i] = 8 * pick(seed, -8, 12);
  }
  return blocks;
}

static MPI_Datatype random_struct(uint64_t *seed, int depth, struct blocks b) {
  MPI_Datatype type, members[MOST_BLOCKS];
  for (int i = 0; i < b.count; i++)
    members[i] = random_member(seed, depth);
  MPI_Type_create_struct(b.count, b.lengths, b.offsets, members, &type);
  for (int i = 0; i < b.count; i++)
    MPI_Type_free(&members[i]);
  return type;
}

/* Open MPI 4.1 packs a stride of -1 byte as if it were 1. */
static int usable_stride(int stride, MPI_Datatype old) {
  return stride * datatype_extent(old) == -1 ? 2 * stride : stride;
}

static MPI_Datatype derive(uint64_t *seed, int depth, MPI_Datatype old) {
  struct blocks b = random_blocks(seed);
  MPI_Datatype type;
  switch (pick(seed, 1, KINDS)) {
  case 1:
    MPI_Type_contiguous(b.lengths[0], old, &type);
    return type;
  case 2:
    MPI_Type_vector(b.count, b.lengths[0], usable_stride(b.indices[0], old), old, &type);
    return type;
  case 3:
    MPI_Type_create_hvector(b.count, b.lengths[0], b.offsets[0], old, &type);
    return type;
  case 4:
    MPI_Type_indexed(b.count, b.lengths, b.indices, old, &type);
    return type;
  case 5:
    MPI_Type_create_hindexed(b.count, b.lengths, b.offsets, old, &type);
    return type;
  case 6:
    MPI_Type_create_indexed_block(b.count, b.lengths[0], b.indices, old, &type);
    return type;
  case 7:
    MPI_Type_create_hindexed_block(b.count, b.lengths[0], b.offsets, old, &type);
    return type;
  case 8:
    MPI_Type_create_resized(old, b.offsets[0], 8 * pick(seed, 1, 8), &type);
    return type;
  case 9:
    return random_subarray(seed, old);
  case 10:
    return random_distributed(seed, old);
  default:
    return random_struct(seed, depth, b);
  }
}

static MPI_Datatype random_type(uint64_t *seed, int depth) {
  if (!depth)
    return random_basic(seed);
  MPI_Datatype old = random_member(seed, depth - 1), type = derive(seed, depth - 1, old);
  MPI_Type_free(&old);
  return type;
}

/* Two buffers, whose bytes at one place are the two halves of its number. */
static unsigned char halves[2][2 * REACH];

static void assert_packs_alike(const struct typemap *map, int count, MPI_Datatype type) {
  static unsigned char packed[MOST_BYTES];
  for (int half = 0; half < 2; half++) {
    int bytes = 0, at = 0;
    MPI_Pack(halves[half] + REACH, count, type, packed, sizeof packed, &bytes, MPI_COMM_SELF);
    assert_int_equal(map->bytes, bytes);
    for (size_t i = 0; i < map->count; at += (int)range_bytes(map->pieces[i++]))
      assert_memory_equal(packed + at, halves[half] + REACH + map->pieces[i].start,
                          range_bytes(map->pieces[i]));
    assert_int_equal(at, bytes);
  }
}

static struct range assert_merged(const struct typemap *map) {
  struct range hull = {0};
  for (size_t i = 0; i < map->count; i++) {
    assert_false(range_is_empty(map->pieces[i]));
    assert_true(i == 0 || map->pieces[i - 1].end != map->pieces[i].start);
    hull = range_hull(hull, map->pieces[i]);
  }
  return hull;
}

TEST(random_types_cover_what_mpi_packs_and_in_its_order) {
  for (int place = 0; place < 2 * REACH; place++) {
    halves[0][place] = place % 256;
    halves[1][place] = place / 256;
  }
  uint64_t seed = 7;
  int scattered = 0;
  for (int round = 0; round < 5000; round++) {
    MPI_Datatype type = random_type(&seed, (int)pick(&seed, 0, 3));
    MPI_Type_commit(&type);
    for (int count = 0; count < 3; count++) {
      struct typemap map = datatype_typemap(type, count);
      struct range hull = assert_merged(&map), quick = datatype_hull(type, count);
      assert_memory_equal(&hull, &quick, sizeof hull);
      if (map.bytes <= MOST_BYTES && range_covers((struct range){-REACH, REACH}, hull)) {
        assert_packs_alike(&map, count, type);
        scattered += map.count > 4;
      }
      free(map.pieces);
    }
    MPI_Type_free(&type);
  }
  assert_true(scattered > 2000);
}

TEST(a_contiguous_type_is_one_piece_whatever_the_count) {
  MPI_Datatype row;
  MPI_Type_contiguous(1 << 20, MPI_DOUBLE, &row);
  struct typemap map = datatype_typemap(row, (int64_t)1 << 36);
  assert_int_equal(map.count, 1);
  assert_int_equal(map.pieces[0].end, (int64_t)1 << 59);
  free(map.pieces);
  MPI_Type_free(&row);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_types_cover_what_mpi_packs_and_in_its_order),
      cmocka_unit_test(a_contiguous_type_is_one_piece_whatever_the_count),
  };
  MPI_Init(NULL, NULL);
  int failures = cmocka_run_group_tests(tests, NULL, NULL);
  MPI_Finalize();
  return failures;
}
