/* Checks a request's sizes, and that the arrays, kernels and plans that it names are ones that its
 * own connection has made. The rest of a command is the executor's affair: a wrong one can end the
 * client's own process, as its kernels can. */
#ifndef ACCCLUSTER_SERVE_VETTING_H
#define ACCCLUSTER_SERVE_VETTING_H

#include "device/command.h"
#include "wire/protocol.h"

enum { MOST_NUMBERS = 1 << 22 }; /* of arrays, of kernels and of plans */
enum { MOST_COMMAND_WORDS = 1 << 25, MOST_WHOLE_BYTES = 1 << 30 };

/* For each number, a size, or 0 if it is not in use. */
struct numbering {
  int64_t *sizes;
  size_t capacity;
};

/* {0} to begin with. */
struct vetting {
  bool is_open;
  struct numbering arrays, kernels, plans;
};

/* Whether its payload or reply is an array's bytes, which are then not limited by MOST_WHOLE_BYTES.
 */
bool command_is_copy(int64_t kind);

/* Each returns null, or what is wrong. The second is for the command that follows a good request.
 */
const char *vet_request(struct request request);
const char *vet_command(struct vetting *vetting, struct request request,
                        const struct command *command);

void vetting_free(struct vetting *vetting);

#endif
