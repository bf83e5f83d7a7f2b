#include "link/last_thread.h"

#include "support/ranges.h"
#include "support/threads.h"

#include <dirent.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { PAUSE_MILLISECONDS = 20 };

static pthread_key_t key;
static struct ranges before_link, after_link; /* threads, by their numbers */

/* One that has just gone counts, since it may have started another that the list missed. */
static bool is_programs(long thread) {
  if (ranges_contain(&after_link, thread) && !ranges_contain(&before_link, thread))
    return false;
  char path[64], name[THREAD_NAME_BYTES] = "";
  snprintf(path, sizeof path, "/proc/self/task/%ld/comm", thread);
  FILE *file = fopen(path, "re");
  if (!file)
    return true;
  bool is_ours = fscanf(file, "%15[^\n]", name) == 1 && thread_is_named_as_ours(name);
  fclose(file);
  return !is_ours;
}

/* The caller frees them. There are none if they cannot be listed. */
static struct ranges list_threads(void) {
  struct ranges threads = {0};
  DIR *folder = opendir("/proc/self/task");
  for (const struct dirent *entry; folder && (entry = readdir(folder));) {
    long thread = strtol(entry->d_name, NULL, 10);
    if (thread)
      ranges_push(&threads, (struct range){thread, thread + 1});
  }
  if (folder)
    closedir(folder);
  ranges_sort(&threads);
  return threads;
}

static bool program_has_other_threads(void) {
  struct ranges threads = list_threads();
  bool found = !threads.count;
  for (size_t i = 0; i < threads.count; i++)
    for (long thread = threads.items[i].start; thread < threads.items[i].end && !found; thread++)
      found = thread != getpid() && is_programs(thread);
  ranges_free(&threads);
  return found;
}

/* The main thread stays, since other ranks read this one's memory by its number. It waits in the
 * last round of its keys' destructors, when the program's own have run. */
static void outlast_program(void *unused) {
  static int rounds;
  (void)unused;
  if (++rounds < PTHREAD_DESTRUCTOR_ITERATIONS && pthread_setspecific(key, &key) == 0)
    return;
  sigset_t all, old;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &old);
  while (program_has_other_threads())
    poll(NULL, 0, PAUSE_MILLISECONDS);
  pthread_sigmask(SIG_SETMASK, &old, NULL);
  exit(EXIT_SUCCESS);
}

void last_thread_adopt(void) { after_link = list_threads(); }

void last_thread_watch(void) {
  before_link = list_threads();
  if (gettid() == getpid() && pthread_key_create(&key, outlast_program) == 0)
    pthread_setspecific(key, &key);
}
