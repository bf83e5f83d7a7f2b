#include "input/tokens.h"

#include "base/text.h"
#include "input/facts.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_EXPANSION_DEPTH = 16, MAX_TOKENS = 1 << 22 };

typedef LIST(struct token) token_list;

bool token_is(const struct token *token, const char *words) {
  return text_among(token->text, words);
}

const struct token *phrase_find(struct phrase phrase, const char *words) {
  const struct token *token = phrase.begin;
  while (token < phrase.end && !token_is(token, words))
    token = token_skip(token);
  return token < phrase.end ? token : phrase.end;
}

bool phrase_next(struct phrase *list, struct phrase *first) {
  if (list->begin >= list->end)
    return false;
  *first = (struct phrase){list->begin, phrase_find(*list, ",")};
  list->begin = first->end < list->end ? first->end + 1 : list->end;
  return true;
}

static bool is_letter(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$' || c < 0; }

/* Of a universal character name, such as \u00e9; otherwise 0. */
static size_t universal_length(const char *at) {
  size_t digits = at[0] != '\\' ? 0 : at[1] == 'u' ? 4 : at[1] == 'U' ? 8 : 0;
  return digits && strspn(at + 2, "0123456789abcdefABCDEF") >= digits ? 2 + digits : 0;
}

static size_t letter_length(const char *at) { return is_letter(*at) ? 1 : universal_length(at); }

static bool starts_name(const char *at) {
  return letter_length(at) && !isdigit((unsigned char)*at);
}

const char *name_at(const char *at) {
  size_t length = 0;
  while (letter_length(at + length))
    length += letter_length(at + length);
  char *name = (char *)text_of(at, length), *next = name;
  for (const char *end = at + length; at < end; at += letter_length(at)) {
    if (is_letter(*at)) {
      *next++ = *at;
      continue;
    }
    unsigned long code = strtoul(text_of(at + 2, universal_length(at) - 2), NULL, 16);
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *next++ = (char)((following ? 0xff80 >> following : 0) | code >> 6 * following);
    while (following--)
      *next++ = (char)(0x80 | (code >> 6 * following & 0x3f));
  }
  *next = '\0';
  return name;
}

static size_t splice_length(const char *at) {
  return at[0] != '\\' ? 0 : at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 0;
}

/* Of a comment, a continuation or a space other than a line's end. */
static size_t blank_length(const char *at) {
  const char *end = at;
  if (!strncmp(at, "/*", 2))
    return (end = strstr(at + 2, "*/")) ? (size_t)(end - at) + 2 : strlen(at);
  if (!strncmp(at, "//", 2)) {
    while (*end && *end != '\n')
      end += splice_length(end) ? splice_length(end) : 1;
    return (size_t)(end - at);
  }
  if (!strncmp(at, "\xEF\xBB\xBF", 3))
    return 3;
  return *at != '\n' && isspace((unsigned char)*at) ? 1 : splice_length(at);
}

static size_t token_length(const char *at) {
  const char *end = at + 1;
  if (*at == '"' || *at == '\'') {
    while (*end && *end != *at && *end != '\n')
      end += splice_length(end) ? splice_length(end) : *end == '\\' && end[1] ? 2 : 1;
    return (size_t)(end - at) + (*end == *at);
  }
  bool is_number = isdigit((unsigned char)at[*at == '.']);
  if (is_number || letter_length(at)) {
    for (end = at; letter_length(end) || (is_number && *end == '.');)
      end += *end == '.' ? 1 : letter_length(end);
    return (size_t)(end - at);
  }
  if (!strncmp(at, "<<=", 3) || !strncmp(at, ">>=", 3))
    return 3;
  char pair[3] = {at[0], at[1], 0};
  return at[1] && at[1] != ' ' &&
                 text_among(pair, "-> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ##")
             ? 2
             : 1;
}

/* Appends the tokens up to the line's end, and returns where that is. */
static size_t read_line(token_list *list, const char *text, size_t at, size_t limit) {
  while (at < limit && text[at] && text[at] != '\n') {
    size_t blank = blank_length(text + at), length = blank ? blank : token_length(text + at);
    bool is_name = starts_name(text + at);
    if (!blank)
      PUSH(*list, (struct token){is_name ? name_at(text + at) : text_of(text + at, length), at,
                                 is_name, NULL, false});
    at += length;
  }
  return at;
}

/* Pairs the brackets, and puts an empty token at each end so that neighbours can be read. */
static struct phrase finish(token_list list, bool *is_balanced) {
  struct token *tokens = pool_allocate(list.count + 3, sizeof *tokens);
  LIST(struct token *) open = {0};
  tokens[0].text = tokens[list.count + 1].text = tokens[list.count + 2].text = "";
  bool balanced = true;
  for (size_t i = 0; i < list.count; i++) {
    struct token *token = &tokens[i + 1];
    *token = list.items[i];
    token->partner = NULL;
    if (token_is(token, "( [ {"))
      PUSH(open, token);
    else if (token_is(token, ") ] }") && open.count)
      open.items[--open.count]->partner = token;
    else if (token_is(token, ") ] }"))
      balanced = false;
  }
  if (is_balanced)
    *is_balanced = balanced && !open.count;
  return (struct phrase){tokens + 1, tokens + 1 + list.count};
}

static struct macro *find_macro(const struct outline *outline, const char *name) {
  EACH (macro, outline->macros)
    if (text_is(macro->name, name))
      return macro;
  return NULL;
}

static void define(struct outline *outline, const char *text, struct phrase line) {
  const struct token *name = line.begin + 2, *next = name + 1;
  struct macro *earlier = find_macro(outline, name->text), macro = {.name = name->text};
  if (earlier) {
    earlier->is_ambiguous = true;
    return;
  }
  macro.has_parameters =
      next->partner && next->offset == name->offset + token_length(text + name->offset);
  macro.parameters = macro.has_parameters ? token_inside(next) : (struct phrase){next, next};
  macro.body = (struct phrase){macro.has_parameters ? token_skip(next) : next, line.end};
  PUSH(outline->macros, macro);
}

static bool expands(const struct macro *macro, const struct token *use) {
  if (macro->is_ambiguous)
    return false;
  if (macro->has_parameters)
    return token_is(use + 1, "(") && use[1].partner;
  for (const struct token *token = macro->body.begin; token < macro->body.end; token++)
    if (token->is_name)
      return true;
  return macro->body.begin == macro->body.end;
}

static struct phrase argument_for(const struct macro *macro, const struct token *use,
                                  const struct token *token) {
  struct phrase parameters = macro->parameters, arguments = token_inside(use + 1), name, argument;
  if (macro->has_parameters && token_is(token, "__VA_ARGS__"))
    return arguments;
  while (phrase_next(&parameters, &name) && phrase_next(&arguments, &argument))
    if (text_is(name.begin->text, token->text))
      return argument;
  return (struct phrase){token, token + 1};
}

/* Of `(grid)->nx` or `(a)[i]` in a macro's body, the argument if it needs no brackets there. */
static struct phrase bare_argument(const struct macro *macro, const struct token *use,
                                   const struct token *bracket) {
  struct phrase none = {bracket, bracket};
  if (bracket + 3 >= macro->body.end || !token_is(bracket, "(") ||
      bracket->partner != bracket + 2 || !token_is(bracket + 3, "-> . [") ||
      (bracket > macro->body.begin && (bracket[-1].is_name || token_is(bracket - 1, "]"))))
    return none;
  struct phrase argument = argument_for(macro, use, bracket + 1);
  const struct token *name =
      argument.begin + (token_is(argument.begin, "&") && token_is(bracket + 3, "->"));
  while (name + 2 < argument.end && name->is_name && token_is(name + 1, ". ->"))
    name += 2;
  return name->is_name && name + 1 == argument.end ? argument : none;
}

static struct phrase replacement(const struct macro *macro, const struct token *use) {
  token_list list = {0};
  for (const struct token *token = macro->body.begin; token < macro->body.end; token++) {
    struct phrase part = bare_argument(macro, use, token);
    bool is_bare = part.begin < part.end, is_address = is_bare && token_is(part.begin, "&");
    part = is_bare ? part : argument_for(macro, use, token);
    part.begin += is_address;
    for (; part.begin < part.end && !token_is(token, "# ##"); part.begin++) {
      PUSH(list, *part.begin);
      LAST(list).offset = use->offset;
      LAST(list).is_optional = use->is_optional;
    }
    if (is_address)
      PUSH(list, (struct token){".", use->offset, false, NULL, use->is_optional});
    token += 2 * is_bare + is_address;
  }
  return finish(list, NULL);
}

static void expand(token_list *list, const struct outline *outline, struct phrase phrase,
                   int depth) {
  for (const struct token *token = phrase.begin; token < phrase.end; token++) {
    struct macro *macro = token->is_name && outline ? find_macro(outline, token->text) : NULL;
    if (!macro || depth == MAX_EXPANSION_DEPTH || list->count > MAX_TOKENS ||
        !expands(macro, token)) {
      PUSH(*list, *token);
      continue;
    }
    struct phrase body = replacement(macro, token);
    macro->is_ambiguous = true; /* A macro is not expanded within itself. */
    expand(list, outline, body, depth + 1);
    macro->is_ambiguous = false;
    token = macro->has_parameters ? token[1].partner : token;
  }
}

struct phrase phrase_of(const struct outline *outline, const char *text) {
  token_list raw = {0}, list = {0};
  size_t length = strlen(text);
  for (size_t at = 0; at < length; at++)
    at = read_line(&raw, text, at, length);
  expand(&list, outline, finish(raw, NULL), 0);
  return finish(list, NULL);
}

static void read_text(struct outline *outline, token_list *list, const char *text, struct span span,
                      int *depth) {
  for (size_t at = span.begin; at < span.end; at++) {
    size_t first = list->count;
    at = read_line(list, text, at, span.end);
    if (list->count == first || !token_is(&list->items[first], "#")) {
      for (size_t i = first; i < list->count; i++) {
        *depth += token_is(&list->items[i], "{") - token_is(&list->items[i], "}");
        list->items[i].is_optional = outline->open_conditionals;
      }
      continue;
    }
    struct phrase line = finish((token_list){list->items + first, list->count - first, 0}, NULL);
    list->count = first;
    if (token_is(line.begin + 1, "define") && line.begin[2].is_name)
      define(outline, text, line);
    outline->open_conditionals += *depth && token_is(line.begin + 1, "if ifdef ifndef");
    outline->open_conditionals -= outline->open_conditionals && token_is(line.begin + 1, "endif");
  }
}

static const struct statement *next_directive(const struct program *program,
                                              const struct source *source, size_t offset) {
  const struct statement *next = NULL;
  EACH (entry, program->statements)
    if ((*entry)->directive && (*entry)->source == source && (*entry)->pragma.begin >= offset &&
        (*entry)->pragma.end > offset && (!next || (*entry)->pragma.begin < next->pragma.begin))
      next = *entry;
  return next;
}

static bool is_compiled_with(const struct program *program, const struct source *a,
                             const struct source *b) {
  EACH (unit, program->units) {
    int found = 0;
    EACH (source, (*unit)->sources)
      found |= (*source == a) | (*source == b) << 1;
    if (found == 3)
      return true;
  }
  return false;
}

static void read_headers(struct outline *outline, const struct program *program,
                         const struct source *source) {
  EACH (other, program->sources) {
    const char *suffix = strrchr((*other)->path, '.');
    if (*other == source || text_is(suffix, ".c") || !is_compiled_with(program, *other, source))
      continue;
    token_list ignored = {0};
    int depth = 0;
    read_text(outline, &ignored, (*other)->text, (struct span){0, (*other)->bytes}, &depth);
    outline->open_conditionals = 0;
    pool_free(ignored.items);
  }
}

struct outline *outline_of(const struct program *program, const struct source *source) {
  struct outline *outline = pool_allocate(1, sizeof *outline);
  token_list raw = {0}, list = {0};
  size_t at = 0;
  int depth = 0;
  read_headers(outline, program, source);
  for (const struct statement *next; (next = next_directive(program, source, at));
       at = next->pragma.end) {
    read_text(outline, &raw, source->text, (struct span){at, next->pragma.begin}, &depth);
    PUSH(raw, (struct token){.text = "#", .offset = next->pragma.begin});
  }
  read_text(outline, &raw, source->text, (struct span){at, source->bytes}, &depth);
  expand(&list, outline, finish(raw, NULL), 0);
  outline->tokens = finish(list, &outline->is_balanced);
  return outline;
}
