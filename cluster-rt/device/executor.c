#include "device/executor.h"

#include "device/dispatch.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct executor {
  int node_rank;
  parcel_exchange *exchange;
  struct device device;
  struct dispatcher dispatcher;
  /* Each of these three is indexed by the sender's numbers. */
  struct store *stores;
  struct program *programs;
  struct command *plans; /* kept as they came, and read again at each run */
  size_t store_capacity, program_capacity, plan_capacity;
  struct parcel *parcels; /* reused by each run, as is `packed` */
  char *packed;
  size_t parcel_capacity, packed_capacity;
};

struct executor *executor_new(int node_rank, parcel_exchange *exchange) {
  struct executor *executor = allocate(1, sizeof *executor);
  executor->node_rank = node_rank;
  executor->exchange = exchange;
  return executor;
}

static struct store *store_at(struct executor *executor, int64_t number) {
  assert((size_t)number < executor->store_capacity && executor->stores[number].size);
  return &executor->stores[number];
}

static void open_device(struct executor *executor, struct reader *reader,
                        struct device_report *report) {
  executor->device.place = duplicate_text(reader_text(reader));
  struct device_choice choice = {.node_rank = executor->node_rank};
  choice.type = reader_word(reader);
  choice.number = reader_word(reader);
  choice.style = reader_word(reader);
  device_open(&executor->device, choice, report);
}

static void describe_device(const struct executor *executor, struct reader *reader,
                            struct device_report *report) {
  struct device_choice choice = {.node_rank = executor->node_rank};
  choice.type = reader_word(reader);
  choice.number = reader_word(reader);
  device_describe(choice, report);
}

static void create_store(struct executor *executor, struct reader *reader) {
  int64_t number = reader_word(reader), size = reader_word(reader);
  executor->stores =
      reserve(executor->stores, &executor->store_capacity, number + 1, sizeof *executor->stores);
  assert(!executor->stores[number].size);
  executor->stores[number] = store_new(size, reader_text(reader));
}

static void move_store(struct executor *executor, struct reader *reader) {
  struct store *store = store_at(executor, reader_word(reader));
  store_move(&executor->device, store, reader_move(reader));
}

static void copy_store(struct executor *executor, struct reader *reader, enum direction direction,
                       char *packed) {
  struct store *store = store_at(executor, reader_word(reader));
  struct ranges set = reader_ranges(reader);
  store_copy(&executor->device, store, direction, &set, packed);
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

static void run_moves(struct executor *executor, struct reader *plan, const int64_t *arrays) {
  for (int64_t count = reader_word(plan); count > 0; count--) {
    struct store *store = store_at(executor, arrays[reader_word(plan)]);
    store_move(&executor->device, store, reader_move(plan));
  }
}

struct planned_transfer {
  int64_t slot, peer, outgoing;
  struct ranges bytes;
};

static struct planned_transfer read_transfer(struct reader *plan) {
  struct planned_transfer transfer;
  transfer.slot = reader_word(plan);
  transfer.peer = reader_word(plan);
  transfer.outgoing = reader_word(plan);
  transfer.bytes = reader_ranges(plan);
  return transfer;
}

static void lay_out_parcels(struct executor *executor, struct reader plan, size_t count) {
  executor->parcels =
      reserve(executor->parcels, &executor->parcel_capacity, count, sizeof *executor->parcels);
  size_t total = 0;
  for (size_t i = 0; i < count; i++) {
    struct planned_transfer transfer = read_transfer(&plan);
    executor->parcels[i] =
        (struct parcel){(int)transfer.peer, transfer.outgoing, NULL, ranges_bytes(&transfer.bytes)};
    total += executor->parcels[i].bytes;
  }
  if (total > executor->packed_capacity) {
    free(executor->packed);
    executor->packed = allocate_raw(total);
    executor->packed_capacity = total;
  }
  char *next = executor->packed;
  for (size_t i = 0; i < count; next += executor->parcels[i++].bytes)
    executor->parcels[i].data = next;
}

static void copy_parcels(struct executor *executor, struct reader plan, size_t count,
                         const int64_t *arrays, enum direction direction) {
  for (size_t i = 0; i < count; i++) {
    struct planned_transfer transfer = read_transfer(&plan);
    if (executor->parcels[i].outgoing == (direction == FROM_DEVICE))
      store_copy(&executor->device, store_at(executor, arrays[transfer.slot]), direction,
                 &transfer.bytes, executor->parcels[i].data);
  }
}

static void run_transfers(struct executor *executor, struct reader *plan, const int64_t *arrays) {
  /* Halos recur and keep their memory; a redistribution does not. */
  const size_t most_kept = 64 << 20;
  size_t count = reader_word(plan);
  if (!count)
    return;
  lay_out_parcels(executor, *plan, count);
  copy_parcels(executor, *plan, count, arrays, FROM_DEVICE);
  if (!executor->exchange(executor->parcels, count, !executor->device.failed))
    executor->device.failed = true;
  copy_parcels(executor, *plan, count, arrays, TO_DEVICE);
  if (executor->packed_capacity > most_kept) {
    free(executor->packed);
    executor->packed = NULL;
    executor->packed_capacity = 0;
  }
}

static bool has_iterations(const struct call *call) {
  for (int64_t i = 0; i < call->program->loop_count; i++)
    if (!call->bounds[i].count)
      return false;
  return true;
}

static void run_plan(struct executor *executor, struct reader *reader, uint64_t *results) {
  int64_t number = reader_word(reader), slot_count = reader_word(reader);
  assert((size_t)number < executor->plan_capacity);
  const int64_t *arrays = reader_bytes(reader, slot_count * sizeof *arrays);
  struct reader plan = {executor->plans[number].words,
                        executor->plans[number].words + executor->plans[number].count};
  struct argument arguments[MAX_ARRAYS];
  struct call call = {.program = &executor->programs[reader_word(&plan)], .arguments = arguments};
  call.overlap = reader_word(&plan);
  call.ordered = reader_word(&plan);
  call.bounds = reader_bytes(&plan, call.program->loop_count * sizeof *call.bounds);
  call.scalars = reader_bytes(reader, call.program->scalar_count * sizeof *call.scalars);
  if (call.program->has_parts)
    call.sizes = reader_bytes(reader, call.program->array_count * sizeof *call.sizes);
  for (int64_t i = 0; i < call.program->array_count; i++) {
    int64_t slot = reader_word(&plan);
    arguments[i].store = slot < 0 ? NULL : store_at(executor, arrays[slot]);
    arguments[i].offset = reader_word(&plan);
  }
  executor->device.place = call.program->place;
  run_moves(executor, &plan, arrays);
  run_transfers(executor, &plan, arrays);
  if (has_iterations(&call))
    dispatch(&executor->device, &executor->dispatcher, &call, results);
}

bool executor_run(struct executor *executor, const struct command *command, const void *payload,
                  void *reply) {
  struct command_header header = command_header(command);
  struct reader reader = command_operands(command);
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
    store_free(store_at(executor, reader_word(&reader)));
    break;
  case COMMAND_MOVE:
    move_store(executor, &reader);
    break;
  case COMMAND_WRITE:
    copy_store(executor, &reader, TO_DEVICE, (char *)payload);
    break;
  case COMMAND_ZERO:
    zero_store(executor, &reader);
    break;
  case COMMAND_READ:
    copy_store(executor, &reader, FROM_DEVICE, reply);
    break;
  case COMMAND_KERNEL:
    define_kernel(executor, &reader);
    break;
  case COMMAND_PLAN:
    define_plan(executor, &reader);
    break;
  case COMMAND_RUN:
    run_plan(executor, &reader, header.reply_bytes ? reply : NULL);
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
    assert(!"unknown command");
  }
  return !executor->device.failed;
}
