#include "link/engine.h"
#include "link/messages.h"
#include "link/roles.h"
#include "support/memory.h"

#include <stdlib.h>

void worker_serve(void) {
  struct command command = {0};
  struct batch batch = {0};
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
    batch_send(&batch, 0, TAG_REPLY, reply, header.reply_bytes, sound);
    batch_wait(&batch);
  }
  free(scratch.bytes);
  free(batch.items);
  free(command.words);
}
