#include "device/executor.h"

#include "device/probes.h"
#include "device/run.h"
#include "support/cache.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct executor {
  int node_rank;
  char *opened_at; /* the device's place until a kernel runs */
  struct device device;
  struct dispatcher dispatcher;
  struct exchange exchange;
  /* Each of these three is indexed by the sender's numbers. */
  struct store *stores;
  struct program *programs;
  struct command *plans; /* kept as they came, and read again at each run */
  size_t store_capacity, program_capacity, plan_capacity;
};

struct executor *executor_new(int node_rank, parcel_exchange *exchange,
                              const struct landlord *landlord) {
  struct executor *executor = allocate(1, sizeof *executor);
  executor->node_rank = node_rank;
  executor->device.landlord = landlord;
  executor->exchange = (struct exchange){.device = &executor->device, .carry = exchange};
  return executor;
}

static struct store *store_at(struct executor *executor, int64_t number) {
  assert((size_t)number < executor->store_capacity && executor->stores[number].size);
  return &executor->stores[number];
}

static struct device_choice read_choice(const struct executor *executor, struct reader *reader) {
  struct device_choice choice = {.type = reader_word(reader)};
  choice.number = reader_word(reader);
  int64_t turn = reader_word(reader);
  choice.node_rank = turn < 0 ? executor->node_rank : (int)turn;
  return choice;
}

static void open_device(struct executor *executor, struct reader *reader,
                        struct device_report *report) {
  executor->device.place = executor->opened_at = duplicate_text(reader_text(reader));
  struct device_choice choice = read_choice(executor, reader);
  choice.style = reader_word(reader);
  executor->device.journal.detail = reader_word(reader);
  choice.keeps_tactics = reader_word(reader);
  executor->device.cache = cache_folder(reader_text(reader));
  device_open(&executor->device, choice, report);
}

static void describe_device(const struct executor *executor, struct reader *reader,
                            struct device_report *report) {
  device_describe(read_choice(executor, reader), report);
}

static void create_store(struct executor *executor, struct reader *reader) {
  int64_t number = reader_word(reader), size = reader_word(reader);
  executor->stores =
      reserve(executor->stores, &executor->store_capacity, number + 1, sizeof *executor->stores);
  assert(!executor->stores[number].size);
  store_open(&executor->device, &executor->stores[number], FIRST_ARRAY_HANDLE + number, size,
             reader_text(reader));
}

static void move_store(struct executor *executor, struct reader *reader) {
  struct store *store = store_at(executor, reader_word(reader));
  store_move(&executor->device, store, reader_move(reader));
}

static void copy_store(struct executor *executor, struct reader *reader, enum direction direction,
                       const struct bypass *bypass, char *packed) {
  struct store *store = store_at(executor, reader_word(reader));
  struct ranges set = reader_ranges(reader);
  int64_t since = journal_now(&executor->device.journal);
  store_copy_beside(&executor->device, bypass, store, direction, &set, packed);
  journal_note(&executor->device.journal,
               direction == TO_DEVICE ? ACTIVITY_UPLOAD : ACTIVITY_DOWNLOAD, since);
}

static void relay_store(struct executor *executor, struct reader *reader, char *payload) {
  struct device *device = &executor->device;
  struct store *store = store_at(executor, reader_word(reader));
  struct ranges set = reader_ranges(reader);
  int64_t since = journal_now(&device->journal), bytes = ranges_bytes(&set);
  int parent = (int)reader_word(reader);
  char *packed = parent < 0 ? payload : allocate_raw(bytes);
  if (parent >= 0 &&
      !carry_parcel(executor->exchange.carry, (struct parcel){parent, false, packed, bytes}, true))
    device->failed = true;
  for (int64_t count = reader_word(reader); count > 0; count--)
    carry_parcel(executor->exchange.carry,
                 (struct parcel){(int)reader_word(reader), true, packed, bytes}, !device->failed);
  store_copy(device, store, TO_DEVICE, &set, packed);
  journal_note(&device->journal, ACTIVITY_UPLOAD, since);
  if (parent >= 0)
    free(packed);
}

static void zero_store(struct executor *executor, struct reader *reader) {
  struct store *store = store_at(executor, reader_word(reader));
  struct ranges set = reader_ranges(reader);
  char *zeros = allocate(ranges_bytes(&set), 1);
  store_copy(&executor->device, store, TO_DEVICE, &set, zeros);
  free(zeros);
}

static void define_kernel(struct executor *executor, struct reader *reader) {
  int64_t number = reader_word(reader);
  executor->programs = reserve(executor->programs, &executor->program_capacity, number + 1,
                               sizeof *executor->programs);
  executor->programs[number] = program_read(reader);
}

static void define_plan(struct executor *executor, struct reader *reader) {
  int64_t number = reader_word(reader);
  executor->plans =
      reserve(executor->plans, &executor->plan_capacity, number + 1, sizeof *executor->plans);
  struct command *plan = &executor->plans[number];
  size_t count = reader->end - reader->next;
  free(plan->words);
  *plan = (struct command){duplicate(reader->next, count * sizeof *plan->words), count, count};
}

static void run_kernel(struct executor *executor, struct reader *reader, uint64_t *results) {
  int64_t number = reader_word(reader), slot_count = reader_word(reader);
  assert((size_t)number < executor->plan_capacity && slot_count <= MAX_ARRAYS);
  struct store *stores[MAX_ARRAYS];
  for (int64_t slot = 0; slot < slot_count; slot++)
    stores[slot] = store_at(executor, reader_word(reader));
  const struct command *kept = &executor->plans[number];
  struct reader plan = {kept->words, kept->words + kept->count};
  executor->device.journal.kernel = reader_word(&plan);
  struct program *program = &executor->programs[executor->device.journal.kernel];
  executor->device.place = program->place;
  run_plan(&executor->exchange, &executor->dispatcher,
           (struct run){program, plan, *reader, slot_count, stores, results});
}

/* The commands that ask about the executor itself. */
static void answer(struct executor *executor, struct command_header header, struct reader *reader,
                   void *reply) {
  struct device *device = &executor->device;
  switch (header.kind) {
  case COMMAND_TIME_DEVICE:
    *(struct device_costs *)reply = probe_device(device);
    break;
  case COMMAND_TIME_KERNEL:
    *(double *)reply = probe_kernel(device);
    break;
  case COMMAND_TIME_LINK: {
    int peer = (int)reader_word(reader);
    *(struct link_costs *)reply = probe_link(executor->exchange.carry, peer, reader_word(reader));
    break;
  }
  case COMMAND_TOTALS:
    journal_totals(&device->journal, reader_word(reader), reply);
    break;
  case COMMAND_SPANS:
    assert((size_t)header.reply_bytes <= device->journal.span_count * sizeof(struct span));
    memcpy(reply, device->journal.spans, header.reply_bytes);
    break;
  default:
    assert(!"unknown command");
  }
}

bool executor_run(struct executor *executor, const struct command *command, const void *payload,
                  void *reply) {
  struct command_header header = command_header(command);
  struct reader reader = command_operands(command);
  executor->device.journal.kernel = -1;
  executor->dispatcher.unused = (struct range){0};
  switch (header.kind) {
  case COMMAND_OPEN:
    open_device(executor, &reader, reply);
    break;
  case COMMAND_DESCRIBE:
    describe_device(executor, &reader, reply);
    break;
  case COMMAND_CREATE:
    create_store(executor, &reader);
    break;
  case COMMAND_DESTROY:
    store_free(&executor->device, store_at(executor, reader_word(&reader)));
    break;
  case COMMAND_MOVE:
    move_store(executor, &reader);
    break;
  case COMMAND_WRITE:
    copy_store(executor, &reader, TO_DEVICE, NULL, (char *)payload);
    break;
  case COMMAND_FEED:
    copy_store(executor, &reader, TO_DEVICE, &(struct bypass){NULL}, (char *)payload);
    break;
  case COMMAND_RELAY:
    relay_store(executor, &reader, (char *)payload);
    break;
  case COMMAND_ZERO:
    zero_store(executor, &reader);
    break;
  case COMMAND_READ:
    copy_store(executor, &reader, FROM_DEVICE, NULL, reply);
    break;
  case COMMAND_DRAIN:
    copy_store(executor, &reader, FROM_DEVICE, &executor->dispatcher.chunks.drainable, reply);
    break;
  case COMMAND_KERNEL:
    define_kernel(executor, &reader);
    break;
  case COMMAND_PLAN:
    define_plan(executor, &reader);
    break;
  case COMMAND_RUN:
    run_kernel(executor, &reader, header.reply_bytes ? reply : NULL);
    break;
  case COMMAND_FINISH:
    device_finish(&executor->device);
    memset(reply, 0, header.reply_bytes);
    break;
  case COMMAND_EXPLAIN:
    assert(header.reply_bytes == sizeof executor->device.failure);
    memcpy(reply, executor->device.failure, sizeof executor->device.failure);
    return true;
  default:
    answer(executor, header, &reader, reply);
  }
  return !executor->device.failed;
}

struct range executor_unused_reply(const struct executor *executor) {
  return executor->dispatcher.unused;
}

void executor_spill(struct executor *executor, int64_t handle) {
  store_spill(&executor->device, handle < FIRST_ARRAY_HANDLE
                                     ? &executor->dispatcher.parts[handle]
                                     : &executor->stores[handle - FIRST_ARRAY_HANDLE]);
}

void executor_finish(struct executor *executor) { device_finish(&executor->device); }
