/* Fuzzes what acc-serve reads from a client: frames, hellos and requests. The parsers are built
 * into this test under ASan and UBSan. The first argument multiplies the number of trials. */
#include "unit.h"

#include "support/integers.h"
#include "support/memory.h"
#include "vetting.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { HEADER_BYTES = 8, MOST_BYTES = 4096, KINDS = 1 << FRAME_DATA | 1 << FRAME_PING };

static int64_t scale = 1;

static int64_t awkward_word(uint64_t *seed) {
  static const int64_t words[] = {0,       1,         -1,        7,         MOST_FRAME_BYTES,
                                  1 << 22, INT32_MAX, INT64_MIN, INT64_MAX, MOST_FRAME_BYTES + 1};
  return pick(seed, 0, 1) ? words[pick(seed, 0, COUNT(words) - 1)] : pick(seed, 0, 40);
}

static size_t write_frames(uint64_t *seed, char *bytes) {
  size_t count = 0;
  for (int64_t frames = pick(seed, 0, 8); frames > 0; frames--) {
    uint32_t header[] = {pick(seed, 0, 3) ? FRAME_DATA : FRAME_PING, pick(seed, 0, 200)};
    size_t length = header[1];
    if (!pick(seed, 0, 9))
      header[pick(seed, 0, 1)] = awkward_word(seed);
    memcpy(bytes + count, header, sizeof header);
    for (count += sizeof header; length > 0; length--)
      bytes[count++] = (char)pick(seed, 0, 255);
  }
  return pick(seed, 0, 3) ? count : (size_t)pick(seed, 0, (int64_t)count);
}

/* What the parser must make of the bytes, if no more come. */
static enum progress expected_of(const char *bytes, size_t count) {
  uint32_t header[2];
  if (count < sizeof header)
    return PROGRESS_CLOSED;
  memcpy(header, bytes, sizeof header);
  if ((header[0] != FRAME_DATA && header[0] != FRAME_PING) || header[1] > MOST_FRAME_BYTES)
    return PROGRESS_INVALID;
  return count - sizeof header < header[1] ? PROGRESS_CLOSED : PROGRESS_MADE;
}

static enum progress parse_in_dribs(uint64_t *seed, struct frame *frame, const char *bytes,
                                    size_t count) {
  int ends[2];
  assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
  struct wire wire = {.socket = ends[0]};
  enum progress progress = PROGRESS_BLOCKED;
  frame->done = 0;
  for (size_t sent = 0, parsed = 0; progress <= PROGRESS_BLOCKED;) {
    progress = frame_receive(&wire, frame, KINDS);
    if (progress == PROGRESS_BLOCKED && sent == count)
      shutdown(ends[1], SHUT_WR);
    else if (progress == PROGRESS_BLOCKED)
      sent += write(ends[1], bytes + sent, smaller(pick(seed, 1, 150), (int64_t)(count - sent)));
    else
      assert_int_equal(progress, expected_of(bytes + parsed, count - parsed));
    if (progress == PROGRESS_MADE) {
      assert_memory_equal(&frame->kind, bytes + parsed, HEADER_BYTES + frame->bytes);
      parsed += HEADER_BYTES + frame->bytes;
    }
  }
  wire_close(&wire);
  close(ends[1]);
  return progress;
}

TEST(frames_parse_as_a_plain_reading_of_the_bytes_does_however_they_arrive) {
  struct frame *frame = allocate(1, sizeof *frame);
  int64_t invalid = 0, trials = 5000 * scale;
  for (uint64_t trial = 0; trial < (uint64_t)trials; trial++) {
    uint64_t seed = trial;
    char bytes[MOST_BYTES];
    invalid += parse_in_dribs(&seed, frame, bytes, write_frames(&seed, bytes)) == PROGRESS_INVALID;
  }
  assert_in_range(invalid, trials / 10, trials / 2);
  free(frame);
}

TEST(a_hello_is_refused_or_has_a_name_that_is_safe_to_print) {
  struct frame *frame = allocate(1, sizeof *frame);
  int64_t accepted = 0;
  for (uint64_t trial = 0; trial < 20000 * (uint64_t)scale; trial++) {
    uint64_t seed = trial;
    struct hello hello = {.version = pick(&seed, 0, 5) ? PROTOCOL_VERSION : awkward_word(&seed),
                          .purpose = pick(&seed, -1, 2)};
    for (int64_t i = pick(&seed, 0, CLIENT_NAME_BYTES); i > 0; i--)
      hello.name[i - 1] = (char)pick(&seed, 1, 255);
    frame_set(frame, FRAME_HELLO, &hello, sizeof hello);
    frame->bytes = pick(&seed, 0, 5) ? frame->bytes : pick(&seed, 0, 200);
    char *problem = hello_read(&hello, frame);
    for (const char *byte = hello.name; !problem && *byte; byte++)
      assert_true((unsigned char)*byte >= ' ' && byte < hello.name + CLIENT_NAME_BYTES - 1);
    accepted += !problem;
    assert_true(problem || (hello.version == PROTOCOL_VERSION && frame->bytes == sizeof hello));
    free(problem);
  }
  assert_true(accepted > 1000);
  free(frame);
}

/* Exactly as long as its words, so that ASan sees any read past them. */
static const char *vet(struct vetting *vetting, const int64_t *words, int64_t count) {
  struct request request = {count, true};
  const char *problem = vet_request(request);
  struct command command = {duplicate(words, count * sizeof *words), count, count};
  problem = problem ? problem : vet_command(vetting, request, &command);
  free(command.words);
  return problem;
}

static const struct sample {
  int64_t count, words[12];
} SAMPLES[] = {
    {3, {COMMAND_OPEN, 0, sizeof(struct device_report)}},
    {5, {COMMAND_CREATE, 0, 0, 2, 64}},
    {4, {COMMAND_KERNEL, 0, 0, 1}},
    {5, {COMMAND_PLAN, 0, 0, 3, 1}},
    {9, {COMMAND_WRITE, 24, 0, 2, 2, 0, 8, 48, 64}},
    {7, {COMMAND_RUN, 0, 32, 3, 2, 2, 2}},
    {7, {COMMAND_READ, 0, 64, 2, 1, 0, 64}},
    {4, {COMMAND_DESTROY, 0, 0, 2}},
};

TEST(a_connection_can_use_only_what_it_has_made_and_not_destroyed) {
  struct vetting owner = {0}, other = {0};
  assert_null(vet(&other, SAMPLES->words, SAMPLES->count));
  for (const struct sample *sample = SAMPLES; sample < SAMPLES + COUNT(SAMPLES); sample++) {
    assert_null(vet(&owner, sample->words, sample->count));
    if (sample >= SAMPLES + 3)
      assert_non_null(strstr(vet(&other, sample->words, sample->count), "not its own"));
  }
  for (const struct sample *sample = SAMPLES + 4; sample < SAMPLES + COUNT(SAMPLES); sample++)
    assert_non_null(strstr(vet(&owner, sample->words, sample->count), "not its own"));
  vetting_free(&owner);
  vetting_free(&other);
}

static void assert_copy_is_inside(const struct vetting *vetting, const int64_t *words) {
  int64_t bytes = 0;
  for (const int64_t *range = words + 5; range < words + 5 + 2 * words[4]; range += 2) {
    assert_true(0 <= range[0] && range[0] <= range[1]);
    assert_true(range[1] <= vetting->arrays.sizes[words[3]]);
    bytes += range[1] - range[0];
  }
  assert_int_equal(words[1] + words[2], bytes);
}

TEST(a_mutated_copy_that_is_accepted_stays_inside_its_array) {
  int64_t refused = 0;
  for (uint64_t trial = 0; trial < 20000 * (uint64_t)scale; trial++) {
    uint64_t seed = trial;
    struct vetting vetting = {0};
    for (int i = 0; i < COUNT(SAMPLES); i++) {
      struct sample sample = SAMPLES[i];
      while (!pick(&seed, 0, 5))
        sample.words[pick(&seed, 0, sample.count - 1)] = awkward_word(&seed);
      sample.count = pick(&seed, 0, 15) ? sample.count : pick(&seed, 0, COUNT(sample.words));
      if (vet(&vetting, sample.words, sample.count))
        refused++;
      else if (command_is_copy(sample.words[0]))
        assert_copy_is_inside(&vetting, sample.words);
    }
    vetting_free(&vetting);
  }
  assert_true(refused > 1000);
}

int main(int count, char **words) {
  if (count > 1)
    scale = strtol(words[1], NULL, 10);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(frames_parse_as_a_plain_reading_of_the_bytes_does_however_they_arrive),
      cmocka_unit_test(a_hello_is_refused_or_has_a_name_that_is_safe_to_print),
      cmocka_unit_test(a_connection_can_use_only_what_it_has_made_and_not_destroyed),
      cmocka_unit_test(a_mutated_copy_that_is_accepted_stays_inside_its_array),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
