/* Senders and receivers make a bipartite graph, whose edges can be coloured with as many colours as
 * its greatest degree (Konig). Ranks of low degree share a vertex, and spare edges make the graph
 * regular. An even degree is then halved along closed walks (Gabow), and an odd one loses a perfect
 * matching, found by random walks (Goel, Kapralov and Khanna). For m sends that takes O(m log m)
 * expected time and O(m) memory. Each round of the trees is coloured by itself. */
#include "comm/methods.h"

#include "support/integers.h"
#include "support/memory.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>

enum { NONE = -1 };

/* In a graph of degree d, left vertex v has the edges from v * d up to the next one's. */
struct edge {
  int right;
  int send; /* NONE for a spare edge */
};

struct painter {
  struct send *sends;
  int vertex_count; /* on each side */
  uint64_t seed;
  struct edge *scratch;                  /* one an edge */
  int *mates;                            /* likewise */
  int *partners, *chosen, *exits, *turn; /* one a vertex */
};

static void clear(int *items, int count) { memset(items, NONE, count * sizeof *items); }

/* Walks from a left vertex until it finds a free right one. Keeping only the last exit from each
 * vertex erases the walk's loops, and leaves an augmenting path. */
static void augment(struct painter *painter, const struct edge *edges, int degree, int start) {
  for (int left = start; left != NONE; left = painter->partners[edges[painter->exits[left]].right])
    do
      painter->exits[left] = left * degree + random_below(&painter->seed, degree);
    while (painter->exits[left] == painter->chosen[left]);
  for (int left = start, next; left != NONE; left = next) {
    painter->chosen[left] = painter->exits[left];
    int *partner = &painter->partners[edges[painter->exits[left]].right];
    next = *partner;
    *partner = left;
  }
}

static void paint_edge(struct painter *painter, struct edge edge, int colour) {
  if (edge.send != NONE)
    painter->sends[edge.send].step = colour;
}

static void remove_matching(struct painter *painter, struct edge *edges, int degree, int colour) {
  int count = painter->vertex_count, kept = 0;
  clear(painter->partners, count);
  clear(painter->chosen, count);
  random_shuffle(&painter->seed, painter->turn, count);
  for (int i = 0; i < count; i++)
    augment(painter, edges, degree, painter->turn[i]);
  for (int i = 0; i < count * degree; i++)
    if (painter->chosen[i / degree] == i)
      paint_edge(painter, edges[i], colour);
    else
      edges[kept++] = edges[i];
}

/* Edges are paired at each end: with their neighbours on the left, and their mates on the right.
 * The pairs form even cycles, and every other edge of a cycle goes to the second half. */
static void halve(struct painter *painter, struct edge *edges, int count) {
  int *mates = painter->mates, *waiting = painter->partners;
  clear(waiting, painter->vertex_count);
  for (int i = 0; i < count; i++) {
    int other = mates[i] = waiting[edges[i].right];
    waiting[edges[i].right] = other == NONE ? i : NONE;
    if (other != NONE)
      mates[other] = i;
  }
  for (int start = 0; start < count; start += 2)
    for (int edge = start, next; mates[edge] != NONE; edge = next) {
      painter->scratch[edge / 2] = edges[edge];
      painter->scratch[count / 2 + edge / 2] = edges[edge ^ 1];
      next = mates[edge ^ 1];
      mates[edge] = mates[edge ^ 1] = NONE;
    }
  memcpy(edges, painter->scratch, count * sizeof *edges);
}

static void paint(struct painter *painter, struct edge *edges, int degree, int colour) {
  if (degree == 1) {
    for (int i = 0; i < painter->vertex_count; i++)
      paint_edge(painter, edges[i], colour);
    return;
  }
  if (degree % 2)
    remove_matching(painter, edges, degree--, colour++);
  halve(painter, edges, painter->vertex_count * degree);
  paint(painter, edges, degree / 2, colour);
  paint(painter, edges + painter->vertex_count * degree / 2, degree / 2, colour + degree / 2);
}

/* Replaces each rank's degree with its vertex. Returns the number of vertices. */
static int share_vertices(int *ranks, int rank_count, int degree) {
  int vertex = 0, load = 0;
  for (int rank = 0; rank < rank_count; rank++) {
    load += ranks[rank];
    if (load > degree) {
      vertex++;
      load = ranks[rank];
    }
    ranks[rank] = vertex;
  }
  return vertex + 1;
}

static struct edge *make_regular(const struct send *sends, int count, const int *lefts,
                                 const int *rights, int vertex_count, int degree) {
  struct edge *edges = allocate((size_t)vertex_count * degree, sizeof *edges);
  int *left_loads = allocate(vertex_count, sizeof(int));
  int *right_loads = allocate(vertex_count, sizeof(int));
  for (int i = 0; i < count; i++) {
    int left = lefts[sends[i].from], right = rights[sends[i].to];
    edges[left * degree + left_loads[left]++] = (struct edge){right, i};
    right_loads[right]++;
  }
  for (int left = 0, right = 0; left < vertex_count; left++)
    for (; left_loads[left] < degree; right_loads[right]++) {
      while (right_loads[right] == degree)
        right++;
      edges[left * degree + left_loads[left]++] = (struct edge){right, NONE};
    }
  free(left_loads);
  free(right_loads);
  return edges;
}

static void paint_graph(struct send *sends, struct edge *edges, int vertex_count, int degree,
                        int first_step) {
  size_t edge_count = (size_t)vertex_count * degree, each = vertex_count;
  int *lists = allocate(4 * each + edge_count, sizeof *lists);
  struct painter painter = {.sends = sends,
                            .vertex_count = vertex_count,
                            .scratch = allocate(edge_count, sizeof *edges),
                            .partners = lists,
                            .chosen = lists + each,
                            .exits = lists + 2 * each,
                            .turn = lists + 3 * each,
                            .mates = lists + 4 * each};
  for (int i = 0; i < vertex_count; i++)
    painter.turn[i] = i;
  paint(&painter, edges, degree, first_step);
  free(painter.scratch);
  free(lists);
}

/* Returns the step after the last that it uses. */
static int colour_round(struct send *sends, int count, int rank_count, int first_step) {
  int *lefts = allocate(rank_count, sizeof(int)), *rights = allocate(rank_count, sizeof(int));
  int degree = 1;
  for (int i = 0; i < count; i++)
    degree = (int)larger(degree, larger(++lefts[sends[i].from], ++rights[sends[i].to]));
  int vertex_count = (int)larger(share_vertices(lefts, rank_count, degree),
                                 share_vertices(rights, rank_count, degree));
  struct edge *edges = make_regular(sends, count, lefts, rights, vertex_count, degree);
  paint_graph(sends, edges, vertex_count, degree, first_step);
  free(edges);
  free(lefts);
  free(rights);
  return first_step + degree;
}

/* Starts each send as soon as its data and its ranks' earlier sends allow, so rounds overlap. */
static void close_gaps(struct send *sends, int count, int rank_count) {
  int *sent = allocate(rank_count, sizeof(int)), *received = allocate(rank_count, sizeof(int));
  int *ready = allocate(count, sizeof *ready);
  sends_sort(sends, count, BY_STEP, rank_count);
  for (struct send *send = sends; send < sends + count; send++) {
    send->step = (int)larger(larger(sent[send->from], received[send->to]),
                             send->feeder == FROM_THE_SOURCE ? 0 : ready[send->feeder]);
    sent[send->from] = received[send->to] = ready[send->delivery] = send->step + 1;
  }
  free(sent);
  free(received);
  free(ready);
}

struct steps colouring_schedule(const struct pattern *pattern, const struct steps *trees) {
  int count = trees->send_count;
  struct send *sends = duplicate(trees->sends, count * sizeof *sends);
  for (int first = 0, end = 0, step = 0; first < count; first = end) {
    while (end < count && trees->sends[end].step == trees->sends[first].step)
      end++;
    step = colour_round(sends + first, end - first, pattern->rank_count, step);
  }
  close_gaps(sends, count, pattern->rank_count);
  return (struct steps){sends, count, 0, METHOD_COLOURING};
}
