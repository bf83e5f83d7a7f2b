#include "mpi/collective_buffers.h"

/* This rank's view of a communicator. Its peers are the other group's ranks, if it has two. */
struct group {
  int rank, size, peer_count, has_two;
};

static struct group group_of(MPI_Comm comm) {
  struct group group = {0};
  PMPI_Comm_rank(comm, &group.rank);
  PMPI_Comm_size(comm, &group.size);
  PMPI_Comm_test_inter(comm, &group.has_two);
  group.peer_count = group.size;
  if (group.has_two)
    PMPI_Comm_remote_size(comm, &group.peer_count);
  return group;
}

static bool is_root(struct group group, int root) {
  return root == (group.has_two ? MPI_ROOT : group.rank);
}

/* Whether this rank has a part of its own in a call with a root. */
static bool takes_part(int root) { return root != MPI_ROOT && root != MPI_PROC_NULL; }

static bool is_in_place(const struct operand *operand) { return operand->buffer == MPI_IN_PLACE; }

static struct items part_at(struct parts parts, int i) {
  struct items items = {0, parts.counts ? parts.counts[i] : parts.count,
                        parts.types ? parts.types[i] : parts.type};
  if (parts.types)
    items.at = parts.addresses ? parts.addresses[i] : parts.places[i];
  else if (items.count > 0 && items.type != MPI_DATATYPE_NULL)
    items.at = (parts.places ? parts.places[i] : i * items.count) * datatype_extent(items.type);
  return items;
}

static void read_parts(struct transit *transit, struct operand *operand, struct parts parts,
                       int count) {
  for (int i = 0; i < count; i++)
    transit_reads(transit, operand, part_at(parts, i));
}

static void write_parts(struct transit *transit, struct parts parts, int count) {
  for (int i = 0; i < count; i++)
    transit_writes(transit, &transit->in, part_at(parts, i));
}

void describe_broadcast(struct transit *transit, struct parts data, int root, MPI_Comm comm) {
  if (is_root(group_of(comm), root))
    read_parts(transit, &transit->in, data, 1);
  else if (takes_part(root))
    write_parts(transit, data, 1);
}

/* In place, a rank's own part is in the receive buffer already, and stays as it is. */
static void collect(struct transit *transit, struct parts in, struct group group) {
  for (int i = 0; i < group.peer_count; i++) {
    bool stays = is_in_place(&transit->out) && i == group.rank;
    (stays ? transit_reads : transit_writes)(transit, &transit->in, part_at(in, i));
  }
}

void describe_gather(struct transit *transit, struct parts out, struct parts in, int root,
                     MPI_Comm comm) {
  struct group group = group_of(comm);
  if (takes_part(root) && !is_in_place(&transit->out))
    read_parts(transit, &transit->out, out, 1);
  if (is_root(group, root))
    collect(transit, in, group);
}

void describe_scatter(struct transit *transit, struct parts out, struct parts in, int root,
                      MPI_Comm comm) {
  struct group group = group_of(comm);
  if (is_root(group, root))
    read_parts(transit, &transit->out, out, group.peer_count);
  if (takes_part(root) && !is_in_place(&transit->in))
    write_parts(transit, in, 1);
}

void describe_allgather(struct transit *transit, struct parts out, struct parts in, MPI_Comm comm) {
  if (!is_in_place(&transit->out))
    read_parts(transit, &transit->out, out, 1);
  collect(transit, in, group_of(comm));
}

static struct operand *source_of(struct transit *transit) {
  return is_in_place(&transit->out) ? &transit->in : &transit->out;
}

void describe_alltoall(struct transit *transit, struct parts out, struct parts in, MPI_Comm comm) {
  int count = group_of(comm).peer_count;
  read_parts(transit, source_of(transit), is_in_place(&transit->out) ? in : out, count);
  write_parts(transit, in, count);
}

void describe_reduce(struct transit *transit, struct parts data, int root, MPI_Comm comm) {
  if (takes_part(root))
    read_parts(transit, source_of(transit), data, 1);
  if (is_root(group_of(comm), root))
    write_parts(transit, data, 1);
}

void describe_allreduce(struct transit *transit, struct parts data) {
  read_parts(transit, source_of(transit), data, 1);
  write_parts(transit, data, 1);
}

void describe_exscan(struct transit *transit, struct parts data, MPI_Comm comm) {
  read_parts(transit, source_of(transit), data, 1);
  write_parts(transit, data, group_of(comm).rank > 0);
}

void describe_reduce_scatter(struct transit *transit, struct parts data, MPI_Comm comm) {
  struct group group = group_of(comm);
  struct items all = {.type = data.type};
  for (int i = 0; i < group.size; i++)
    all.count += part_at(data, i).count;
  transit_reads(transit, source_of(transit), all);
  transit_writes(transit, &transit->in,
                 (struct items){0, part_at(data, group.rank).count, data.type});
}

struct neighbours {
  int topology, source_count, destination_count;
};

static struct neighbours neighbours_of(MPI_Comm comm) {
  struct neighbours all = {MPI_UNDEFINED, 0, 0};
  int is_weighted = 0, dimensions = 0;
  PMPI_Topo_test(comm, &all.topology);
  if (all.topology == MPI_CART) {
    PMPI_Cartdim_get(comm, &dimensions);
    all.source_count = all.destination_count = 2 * dimensions;
  } else if (all.topology == MPI_GRAPH) {
    PMPI_Graph_neighbors_count(comm, group_of(comm).rank, &all.source_count);
    all.destination_count = all.source_count;
  } else if (all.topology == MPI_DIST_GRAPH) {
    PMPI_Dist_graph_neighbors_count(comm, &all.source_count, &all.destination_count, &is_weighted);
  }
  return all;
}

/* Beyond the edge of a grid there is nobody, and that part of a buffer is left alone. */
static bool has_neighbour(struct neighbours all, int i, MPI_Comm comm) {
  int sides[2] = {0, 0};
  if (all.topology == MPI_CART)
    PMPI_Cart_shift(comm, i / 2, 1, &sides[0], &sides[1]);
  return sides[i % 2] != MPI_PROC_NULL;
}

void describe_neighbours(struct transit *transit, struct parts out, struct parts in, bool sends_one,
                         MPI_Comm comm) {
  struct neighbours all = neighbours_of(comm);
  read_parts(transit, &transit->out, out, sends_one);
  for (int i = 0; !sends_one && i < all.destination_count; i++)
    if (has_neighbour(all, i, comm))
      transit_reads(transit, &transit->out, part_at(out, i));
  for (int i = 0; i < all.source_count; i++)
    if (has_neighbour(all, i, comm))
      transit_writes(transit, &transit->in, part_at(in, i));
}
