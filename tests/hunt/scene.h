/* What a generated program is written against.
 *
 * A program is a few kernels, and scenes that hold buffers on the device and launch those kernels.
 * Its sizes, scalars, pointers and subarrays come from a script, which survey.c has written so that
 * every launch is valid. This header includes nothing, since it is compiled thousands of times. */
#ifndef HUNT_SCENE_H
#define HUNT_SCENE_H

enum { MOST_ARRAYS = 6, MOST_BUFFERS = 12, MOST_SITES = 8 };

#define SCALAR_ELEMENTS(X)                                                                         \
  X(SCHAR, signed char)                                                                            \
  X(UCHAR, unsigned char)                                                                          \
  X(SHORT, short)                                                                                  \
  X(INT, int)                                                                                      \
  X(UINT, unsigned)                                                                                \
  X(LONG, long)                                                                                    \
  X(FLOAT, float)                                                                                  \
  X(DOUBLE, double)
#define AS_ENUMERATOR(name, type) name,
enum element { SCALAR_ELEMENTS(AS_ENUMERATOR) CELL };

struct cell {
  short x;
  double y;
  int z;
};

/* Buffers of one kind can stand in for each other. */
struct kind {
  enum element element;
  _Bool has_rows, holds_indices;
};

struct span {
  long first, count;
};

/* Part of an array. A flat one has only columns, which are then its subscripts. */
struct region {
  struct span rows, columns;
};

struct argument {
  void *pointer;
  struct region region; /* holds all that the launch touches */
  long buffer, shift;
};

/* Planes, rows, columns and the pitch; then a stride, an offset and a radius. */
struct call {
  long l, n, m, p, s, o, h;
  struct argument arrays[MOST_ARRAYS];
};

/* What a kernel's text asks of an argument. */
enum {
  PRESENT = 1,    /* no clause copies it */
  COPIED_OUT = 2, /* unless it is present, all of its region must be written */
  WHOLE_ROWS = 4, /* it points to rows of the pitch's length */
  UNALIASED = 8,
  IMPLICIT = 16, /* no clause names it */
};

struct kernel {
  void (*run)(const struct call *);
  void (*survey)(const struct call *);
  int array_count;
  struct {
    int kind, needs;
  } arrays[MOST_ARRAYS];
};

struct program {
  int seed, dimensions;
  void (*run)(void);
  struct kind kinds[MOST_ARRAYS];
  int buffer_count, kind_of_buffer[MOST_BUFFERS];
};

/* Fills new buffers. `present` has a bit for each that the scene will keep on the device. */
void scene_begin(unsigned present);
/* Prints and frees them. */
void scene_end(void);

long scene_pitch(void);
void *scene_pointer(int buffer);
/* All of the buffer that the scene will touch. */
struct region scene_hull(int buffer);
/* Some of that. With `gaps`, a flat buffer's is in rows of the pitch's length. */
struct region scene_part(int buffer, _Bool gaps);
void scene_print(int buffer, struct region part);
void scene_change(int buffer, struct region part);
/* From now on, each launch gets one of these buffers in place of the other. */
void scene_swap(int one, int other);
/* A site mostly repeats its last call. It does nothing if the survey found no valid one. */
void scene_launch(int site, const struct kernel *kernel);
void scene_report(long value);

int abs(int);
long labs(long);
double fmin(double, double);
double fmax(double, double);
double floor(double);
float sqrtf(float);
double ldexp(double, int);

static inline long least(long a, long b) { return a < b ? a : b; }
static inline long most(long a, long b) { return a > b ? a : b; }
static inline int clamp(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }

static inline int wrap(int i, int n) {
  if (i < 0)
    i += n;
  else if (i >= n)
    i -= n;
  return i;
}

#endif
