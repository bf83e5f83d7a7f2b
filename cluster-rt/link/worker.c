#include "link/endings.h"
#include "link/engine.h"
#include "link/messages.h"
#include "link/roles.h"
#include "support/memory.h"

#include <stdlib.h>

/* Each rank sends one: when it first fails, or else when it is stopped. So rank 0 learns of a
 * failure even if it asks for no results for hours. It says whether this rank has been signalled.
 */
static void send_verdict(struct batch *verdict) {
  static const bool answers[] = {false, true};
  if (!verdict->count)
    batch_send(verdict, 0, TAG_VERDICT, &answers[endings_was_signalled()], sizeof(bool), true);
}

void worker_serve(int rank) {
  endings_follow(rank);
  struct command command = {0};
  struct batch batch = {0}, verdict = {0};
  struct scratch scratch = {0}; /* for a payload and a reply */
  for (;;) {
    receive_command(&command);
    struct command_header header = command_header(&command);
    if (header.kind == COMMAND_STOP)
      break;
    char *payload = scratch_for(&scratch, header.payload_bytes + header.reply_bytes);
    char *reply = header.reply_bytes ? payload + header.payload_bytes : NULL;
    batch_receive(&batch, 0, TAG_PAYLOAD, payload, header.payload_bytes);
    batch_wait(&batch);
    bool sound = engine_run(&command, payload, reply);
    if (!sound)
      send_verdict(&verdict);
    batch_send(&batch, 0, TAG_REPLY, reply, header.reply_bytes, sound);
    batch_wait(&batch);
  }
  send_verdict(&verdict);
  batch_wait(&verdict);
  free(verdict.items);
  free(scratch.bytes);
  free(batch.items);
  free(command.words);
}
