/* Sets the server up, and accepts its connections. */
#include "chosen.h"
#include "listener.h"
#include "registry.h"
#include "session.h"
#include "support/clock.h"
#include "support/integers.h"
#include "support/threads.h"
#include "verbs.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { DEFAULT_CONNECTIONS = 256, DEFAULT_TIMEOUT = 30, PORCH_PLACES = 128 };

static int64_t or_else(int64_t given, int64_t otherwise) { return given ? given : otherwise; }

static struct limits choose_limits(const struct options *options,
                                   const struct device_report *device) {
  int64_t machine = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  struct limits limits = {.memory = or_else(options->memory, device->memory_bytes / 4 * 3),
                          .host_memory = or_else(options->host_memory, machine / 4 * 3),
                          .connections = or_else(options->connections, DEFAULT_CONNECTIONS)};
  limits.job_memory = or_else(options->job_memory, divide_up(limits.host_memory, 2));
  if (limits.memory > device->memory_bytes)
    fail("--memory is %" PRId64 " bytes, and the device has only %" PRId64, limits.memory,
         device->memory_bytes);
  if (limits.job_memory > limits.host_memory)
    fail("--job-memory is %" PRId64 " bytes, which is more than the %" PRId64 " of --host-memory",
         limits.job_memory, limits.host_memory);
  return limits;
}

/* Or a client's socket could become the log. */
static void fill_standard_descriptors(void) {
  for (int number = 0; number <= STDERR_FILENO; number++)
    if (fcntl(number, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
      fail("/dev/null cannot be opened: %s", strerror(errno));
}

static void *keep_time(void *unused) {
  for (;;) {
    sleep(1);
    registry_tick();
  }
  return unused;
}

static void start_clock(void) {
  pthread_t thread;
  int error = thread_start(&thread, keep_time, NULL);
  if (error)
    fail("cannot start a thread: %s", strerror(error));
}

static void prepare_process(void) {
  signal(SIGPIPE, SIG_IGN); /* from a log that nobody reads */
  signal(SIGCHLD, SIG_DFL); /* if it were ignored, a worker's status would be lost */
  struct rlimit files;      /* a client takes four */
  if (!getrlimit(RLIMIT_NOFILE, &files))
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
  /* Fixed, so that a session's frames are mapped, and go back to the system with it. */
  mallopt(M_MMAP_THRESHOLD, MOST_FRAME_BYTES / 2);
}

void serve(const struct options *options) {
  static struct house house;
  struct address address;
  fail_if(address_parse(&address, options->listen ? options->listen : "unix:"));
  if (address.is_tcp && !options->keys)
    fail("TCP needs --keys, with a file from 'acc-serve keygen'");
  if (!address.is_tcp && options->keys)
    fail("--keys is for TCP; a Unix socket is guarded by its owner and mode");
  if (options->keys)
    fail_if(keys_read(&house.keys, options->keys));
  fill_standard_descriptors();
  house.patience = or_else(options->timeout, DEFAULT_TIMEOUT) * SECOND;
  /* A driver may take seconds to load, and clients that come meanwhile wait for it. */
  int listener = listener_open(&address, house.patience);
  prepare_process();
  struct device_report device = chosen_describe();
  struct limits limits = choose_limits(options, &device);
  registry_start(limits, device.name);
  house.memory = limits.memory;
  house.turns = memfd_create("turns", MFD_CLOEXEC);
  if (house.turns < 0)
    fail("cannot make a file in memory: %s", strerror(errno));
  sem_init(&house.porch, 0, PORCH_PLACES);
  start_clock();
  fprintf(stderr, "acc-serve: sharing %" PRId64 " bytes of %s on %s\n", limits.memory, device.name,
          address.text);
  for (;;) {
    while (sem_wait(&house.porch))
      continue;
    int socket = -1;
    /* The cause is a client that has left already, or a lack of descriptors, and passes. */
    while ((socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) < 0)
      poll(NULL, 0, 10);
    session_start(&house, socket);
  }
}
