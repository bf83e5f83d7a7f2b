#include "support/cache.h"
#include "support/memory.h"
#include "unit.h"

#include <assert.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "cache test XXXXXX";
static const char key[] = "a key\nof two lines";

/* The caller frees it. */
static char *only_file(void) {
  char *pattern = format_text("%s/*", folder);
  glob_t found;
  assert_int_equal(glob(pattern, 0, NULL, &found), 0);
  assert_int_equal(found.gl_pathc, 1);
  char *path = duplicate_text(found.gl_pathv[0]);
  globfree(&found);
  free(pattern);
  return path;
}

static bool holds(const char *expected) {
  size_t bytes = 0;
  char *value = cache_load(folder, key, &bytes);
  bool is_there = value;
  assert_true(!value || (bytes == strlen(expected) && memcmp(value, expected, bytes) == 0));
  free(value);
  return is_there;
}

TEST(an_entry_with_any_byte_changed_or_cut_off_is_absent) {
  cache_store(folder, key, "value", 5);
  assert_true(holds("value"));
  char *path = only_file();
  for (long at = 0; truncate(path, at) == 0 && at < 32 + (long)strlen(key) + 5; at++) {
    assert_false(holds("value"));
    cache_store(folder, key, "value", 5);
    FILE *file = fopen(path, "r+b");
    assert(file);
    fseek(file, at, SEEK_SET);
    fputc('~', file);
    fclose(file);
    assert_false(holds("value"));
    cache_store(folder, key, "value", 5);
  }
  free(path);
}

TEST(a_reader_sees_whole_entries_while_others_write) {
  enum { WRITERS = 3, ROUNDS = 300 };
  cache_store(folder, key, "value", 5);
  for (int writer = 0; writer < WRITERS; writer++)
    if (fork() == 0) {
      for (int round = 0; round < ROUNDS; round++)
        cache_store(folder, key, "value", 5);
      _exit(0);
    }
  for (int round = 0; round < ROUNDS; round++)
    assert_true(holds("value"));
  while (wait(NULL) > 0)
    ;
  free(only_file());
}

TEST(a_folder_that_cannot_be_made_holds_nothing) {
  size_t bytes = 0;
  cache_store("/dev/null/cache", key, "value", 5);
  assert_null(cache_load("/dev/null/cache", key, &bytes));
  assert_null(cache_folder("OFF"));
}

static int make_folder(__attribute__((unused)) void **state) { return !mkdtemp(folder); }

static int remove_folder(__attribute__((unused)) void **state) {
  char *path = only_file();
  unlink(path);
  free(path);
  return rmdir(folder);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_entry_with_any_byte_changed_or_cut_off_is_absent),
      cmocka_unit_test(a_reader_sees_whole_entries_while_others_write),
      cmocka_unit_test(a_folder_that_cannot_be_made_holds_nothing),
  };
  return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
