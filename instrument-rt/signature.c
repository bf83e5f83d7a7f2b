#include "signature.h"

#include "support/memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SIGNATURES = 1 << 17, MOST_TOKENS = 1 << 24 };

struct successor {
  int32_t token;
  struct signature *signature;
  struct successor *next;
};

static int compare(const void *left, const void *right) {
  const struct signature *a = left, *b = right;
  if (a->length != b->length)
    return a->length < b->length ? -1 : 1;
  return memcmp(a->tokens, b->tokens, a->length * sizeof *a->tokens);
}

static struct signature extended(const struct signature *signature, int32_t token) {
  struct signature result = {.tokens = allocate(signature->length + 1, sizeof token)};
  int times = 0;
  for (int64_t i = 0; i < signature->length; i++)
    if (signature->tokens[i] != token || ++times == 1)
      result.tokens[result.length++] = signature->tokens[i];
  result.tokens[result.length++] = token;
  return result;
}

/* Takes the draft's tokens. */
static struct signature *intern(struct signatures *all, struct signature draft) {
  struct signature **known = tfind(&draft, &all->tree, compare);
  if (known || all->count == MOST_SIGNATURES || all->token_count > MOST_TOKENS) {
    free(draft.tokens);
    return known ? *known : &all->forgotten;
  }
  draft.id = ++all->count;
  all->token_count += draft.length;
  struct signature *signature = duplicate(&draft, sizeof draft);
  tsearch(signature, &all->tree, compare);
  return signature;
}

struct signature *signature_after(struct signatures *all, struct signature *signature,
                                  int32_t token) {
  if (signature == &all->forgotten)
    return signature;
  for (const struct successor *known = signature->successors; known; known = known->next)
    if (known->token == token)
      return known->signature;
  struct successor successor = {token, intern(all, extended(signature, token)),
                                signature->successors};
  signature->successors = duplicate(&successor, sizeof successor);
  return successor.signature;
}
