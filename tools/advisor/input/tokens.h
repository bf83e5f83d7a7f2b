/* C source as tokens, for reading the subscripts and loops that the compiler's facts leave out.
 * A macro that the file and its headers define once is expanded, unless it is a plain constant. */
#ifndef ACCCLUSTER_ADVISOR_TOKENS_H
#define ACCCLUSTER_ADVISOR_TOKENS_H

#include "input/program.h"

struct token {
  const char *text; /* "#" stands for a whole directive, and "" ends the list */
  size_t offset;    /* of the macro's use, if it came from one */
  bool is_name;
  const struct token *partner; /* the bracket that closes this one */
  bool is_optional; /* it is under an #if inside braces, so it may not have been compiled */
};

/* `end` is excluded, and can be read. */
struct phrase {
  const struct token *begin, *end;
};

struct macro {
  const char *name;
  struct phrase parameters, body;
  bool has_parameters, is_ambiguous;
};

struct outline {
  struct phrase tokens;
  LIST(struct macro) macros;
  bool is_balanced;
  int open_conditionals; /* inside braces, while the file is being read */
};

struct outline *outline_of(const struct program *program, const struct source *source);

/* `outline` supplies macros, and may be null. */
struct phrase phrase_of(const struct outline *outline, const char *text);

/* The letters and digits that start there, in UTF-8 as the compiler's facts have them. */
const char *name_at(const char *at);

bool token_is(const struct token *token, const char *words);

/* The token after this one and, if it opens a bracket, after all that that holds. */
static inline const struct token *token_skip(const struct token *token) {
  return (token->partner ? token->partner : token) + 1;
}

static inline struct phrase token_inside(const struct token *bracket) {
  return (struct phrase){bracket + 1, bracket->partner ? bracket->partner : bracket + 1};
}

/* The first of `words` that is outside all brackets, or the phrase's end. */
const struct token *phrase_find(struct phrase phrase, const char *words);

/* Takes what comes before the first comma off `list`. Returns false if that is empty. */
bool phrase_next(struct phrase *list, struct phrase *first);

#endif
