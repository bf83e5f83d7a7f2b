#include "wire/protocol.h"

#include "support/memory.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>

void make_printable(char *text) {
  json_t *valid = json_string(text);
  for (unsigned char *byte = (unsigned char *)text; *byte; byte++)
    if (*byte < ' ' || *byte == 0x7f || (*byte > 0x7f && !valid))
      *byte = '?';
  json_decref(valid);
}

char *hello_read(struct hello *hello, const struct frame *frame) {
  *hello = (struct hello){0};
  memcpy(hello, frame->body, frame->bytes < sizeof *hello ? frame->bytes : sizeof *hello);
  if (hello->version != PROTOCOL_VERSION && frame->bytes >= sizeof hello->version)
    return format_text("the client speaks version %" PRId64 " of the protocol, and the server "
                       "version %d; use the same release of acccluster for both",
                       hello->version, PROTOCOL_VERSION);
  if (frame->bytes != sizeof *hello ||
      (hello->purpose != PURPOSE_RUN && hello->purpose != PURPOSE_STATUS))
    return duplicate_text("the client's hello is malformed");
  hello->name[CLIENT_NAME_BYTES - 1] = 0;
  make_printable(hello->name);
  return NULL;
}
