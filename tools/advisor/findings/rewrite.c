#include "findings/rewrite.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Of insertions at one offset, what ends a statement comes before what starts the next. */
struct draft {
  struct edit edit;
  int64_t order;
  size_t finding;
};

struct rewriter {
  const struct program *program;
  changes all;
  LIST(struct draft) drafts;
  size_t *leaders;
};

static size_t line_start(const struct source *source, size_t offset) {
  size_t start = source->lines.items[place_at(source, offset).line - 1];
  return !start && !strncmp(source->text, "\xEF\xBB\xBF", 3) ? 3 : start;
}

static const char *indentation(const struct source *source, size_t offset) {
  const char *line = source->text + line_start(source, offset);
  return text_of(line, strspn(line, " \t"));
}

static bool starts_line(const struct source *source, size_t offset) {
  return line_start(source, offset) + strlen(indentation(source, offset)) == offset;
}

/* Where the next line starts if only blanks, or a comment if allowed, come first; otherwise 0. */
static size_t next_line(const struct source *source, size_t offset, bool allows_comment) {
  const char *at = source->text + offset + strspn(source->text + offset, " \t\r");
  const char *end = strchr(at, '\n'), *close = strncmp(at, "/*", 2) ? NULL : strstr(at, "*/");
  if (end && allows_comment && close && close < end)
    return next_line(source, (size_t)(close + 2 - source->text), true);
  return end && (at == end || (allows_comment && !strncmp(at, "//", 2)))
             ? (size_t)(end + 1 - source->text)
             : 0;
}

static const char *line_ending(const struct source *source, size_t offset) {
  const char *end = strchr(source->text + offset, '\n');
  end = end ? end : strchr(source->text, '\n');
  return end && end > source->text && end[-1] == '\r' ? "\r\n" : "\n";
}

const char *item_obstacle(const struct item *item) {
  if (item->macro || item->clause->macro || item->directive->pragma_macro ||
      item->directive->source->text[item->directive->pragma.begin] != '#')
    return "the directive comes from a macro";
  size_t waits = 0;
  EACH (clause, item->directive->clauses)
    waits += text_is((*clause)->name, "wait");
  if (waits > 1)
    return "the directive has several 'wait' clauses";
  return item->clause->modified ? "its clause has a modifier" : NULL;
}

const char *statement_obstacle(const struct statement *statement) {
  if (statement->macro || statement->pragma_macro)
    return "the statement comes from a macro";
  const struct source *source = statement->source;
  size_t end = statement->span.begin;
  while (end && strchr(" \t\r\n", source->text[end - 1]))
    end--;
  const char *line = source->text + line_start(source, end ? end - 1 : 0);
  line += strspn(line, " \t");
  const char *before = text_of(line, strcspn(line, "\n"));
  if (*line == '#' && !strstr(before, "acc") && !strstr(before, "endif"))
    return "another pragma or a preprocessor line comes just before the statement";
  return NULL;
}

static const char *joined(mentions list, const char *clause) {
  const char *text = NULL;
  EACH (mention, list)
    if (text_is(mention->clause, clause) && !(text && text_is(mention->text, mention[-1].text)))
      text = text ? text_format("%s, %s", text, mention->text) : mention->text;
  return text;
}

const char *mentions_text(mentions list) {
  const char *text = "";
  EACH (mention, list) {
    const struct mention *first = list.items;
    while (!text_is(first->clause, mention->clause))
      first++;
    if (first == mention)
      text = text_format("%s%s%s(%s)", text, *text ? " " : "", mention->clause,
                         joined(list, mention->clause));
  }
  return text;
}

const char *options_text(unsigned options) {
  return text_format("%s%s", options & IF_PRESENT ? " if_present" : "",
                     options & AFTER_QUEUES ? " wait" : "");
}

static void draft(struct rewriter *rewriter, const struct change *change, struct span span,
                  const char *text, int64_t order) {
  struct edit edit = {change->statement->source, span.begin, span.end, text};
  PUSH(rewriter->drafts, (struct draft){edit, order, change->finding});
}

static const struct change *change_of(const struct rewriter *rewriter, const struct item *item) {
  EACH (change, rewriter->all)
    if (change->item == item)
      return change;
  return NULL;
}

/* The clause with what stays in it, or "". Adds what moves to `leaving`. */
static const char *clause_text(const struct rewriter *rewriter, const struct clause *clause,
                               mentions *leaving) {
  const struct source *source = clause->items.items[0]->directive->source;
  const char *items = NULL;
  EACH (entry, clause->items) {
    const struct change *change = change_of(rewriter, *entry);
    const char *text =
        change ? joined(change->mentions, clause->name) : span_text(source, (*entry)->span);
    for (size_t i = 0; change && i < change->mentions.count; i++)
      if (!text_is(change->mentions.items[i].clause, clause->name))
        PUSH(*leaving, change->mentions.items[i]);
    if (text && items)
      text = text_format(
          "%s%s%s", items,
          span_text(source, (struct span){entry[-1]->span.end, (*entry)->span.begin}), text);
    items = text ? text : items;
  }
  if (!items)
    return "";
  struct span head = {clause->span.begin, clause->items.items[0]->span.begin};
  struct span tail = {LAST(clause->items)->span.end, clause->span.end};
  return text_format("%s%s%s", span_text(source, head), items, span_text(source, tail));
}

/* With the separator before it, and a continuation line that would be left empty. */
static struct span with_separator(const struct source *source, struct span span) {
  while (strchr(" \t,", source->text[span.begin - 1]))
    span.begin--;
  const char *after = source->text + span.end + strspn(source->text + span.end, " \t");
  if (source->text[span.begin - 1] == '\n' && strchr("\\\r\n", *after))
    while (strchr(" \t,\\\r\n", source->text[span.begin - 1]))
      span.begin--;
  return span;
}

/* Other work may rely on what a directive waits for. */
static const char *wait_of(const struct statement *directive) {
  const char *text = text_format(
      "#pragma acc %s", span_text(directive->source, statement_clause(directive, "wait")->span));
  EACH (clause, directive->clauses)
    if (text_among((*clause)->name, "async if"))
      text = text_format("%s %s", text, span_text(directive->source, (*clause)->span));
  return text;
}

static void remove_directive(struct rewriter *rewriter, const struct change *change) {
  const struct statement *directive = change->statement;
  struct span span = {directive->pragma.begin, LAST(directive->clauses)->span.end};
  if (statement_clause(directive, "wait")) {
    draft(rewriter, change, span, wait_of(directive), 0);
    return;
  }
  size_t next = next_line(directive->source, span.end, false);
  if (next && directive->braced && starts_line(directive->source, span.begin))
    span = (struct span){line_start(directive->source, span.begin), next};
  else if (directive->braced)
    span.end += strspn(directive->source->text + span.end, " \t");
  draft(rewriter, change, span, directive->braced ? "" : ";", 0);
}

static void rewrite_directive(struct rewriter *rewriter, const struct change *change) {
  const struct statement *directive = change->statement;
  size_t first = rewriter->drafts.count;
  bool has_data = false;
  EACH (entry, directive->clauses) {
    const struct clause *clause = *entry;
    if (!clause->items.count)
      continue;
    mentions leaving = {0};
    const char *text = clause_text(rewriter, clause, &leaving);
    text = text_format("%s%s%s", text, *text && leaving.count ? " " : "", mentions_text(leaving));
    has_data |= *text != 0;
    bool is_changed = false;
    EACH (item, clause->items)
      is_changed |= change_of(rewriter, *item) != NULL;
    if (is_changed)
      draft(rewriter, change,
            *text ? clause->span : with_separator(directive->source, clause->span), text, 0);
  }
  if (!has_data) {
    rewriter->drafts.count = first;
    remove_directive(rewriter, change);
  }
}

/* New directives start at the margin if all of the file's own do. */
static const char *margin_for(const struct rewriter *rewriter, const struct statement *statement) {
  EACH (other, rewriter->program->statements)
    if ((*other)->directive && (*other)->source == statement->source &&
        *indentation(statement->source, (*other)->pragma.begin))
      return indentation(statement->source, statement->span.begin);
  return "";
}

/* The lines of the new directives of one name on one side of the statement. */
static const char *new_lines(const struct rewriter *rewriter, const struct statement *statement,
                             const char *directive, bool is_after, unsigned options) {
  mentions list = {0};
  EACH (change, rewriter->all)
    if (change->statement == statement && text_is(change->directive, directive) &&
        change->is_after == is_after && change->options == options)
      EACH (mention, change->mentions)
        PUSH(list, *mention);
  if (!list.count)
    return "";
  return text_format("%s#pragma acc %s %s%s%s", margin_for(rewriter, statement), directive,
                     mentions_text(list), options_text(options),
                     line_ending(statement->source, statement->span.begin));
}

static const char *new_updates(const struct rewriter *rewriter, const struct statement *statement,
                               bool is_after) {
  const char *text = "";
  for (unsigned options = 0; options < OPTION_SETS; options++)
    text = text_format("%s%s", text, new_lines(rewriter, statement, "update", is_after, options));
  return text;
}

static size_t before_blanks(const struct source *source, size_t offset) {
  while (strchr(" \t", source->text[offset - 1]))
    offset--;
  return offset;
}

static void insert_directives(struct rewriter *rewriter, const struct change *change) {
  const struct statement *statement = change->statement;
  const struct source *source = statement->source;
  size_t begin = statement->span.begin, end = statement->span.end;
  const char *ending = line_ending(source, begin), *indent = indentation(source, begin);
  const char *before = new_updates(rewriter, statement, false);
  const char *after = new_updates(rewriter, statement, true);
  if (!statement->braced && (*before || *after)) {
    before = text_format("%s{%s%s", indent, ending, before);
    after = text_format("%s%s}%s", after, indent, ending);
  }
  before = text_format("%s%s", before, new_lines(rewriter, statement, "data", false, 0));
  size_t start = line_start(source, begin), next = next_line(source, end, true);
  if (*before && starts_line(source, begin))
    draft(rewriter, change, (struct span){start, start}, before, -1);
  else if (*before)
    draft(rewriter, change, (struct span){before_blanks(source, begin), begin},
          text_format("%s%s%s", ending, before, indent), -1);
  /* An inner statement starts later, and must be closed first. */
  int64_t order = -2 - (int64_t)begin;
  if (*after && next)
    draft(rewriter, change, (struct span){next, next}, after, order);
  else if (*after)
    draft(rewriter, change, (struct span){end, end}, text_format("%s%s%s", ending, after, indent),
          order);
}

static void enclose_directive(struct rewriter *rewriter, const struct change *change) {
  const struct statement *directive = change->statement;
  const struct source *source = directive->source;
  size_t begin = directive->pragma.begin, end = LAST(directive->clauses)->span.end;
  const char *ending = line_ending(source, begin), *indent = indentation(source, begin),
             *lines = "";
  EACH (other, rewriter->all)
    if (other->statement == directive && other->declaration && !strstr(lines, other->declaration))
      lines = text_format("%s%s  %s%s", lines, indent, other->declaration, ending);
  if (!*lines)
    return;
  draft(rewriter, change, (struct span){begin, begin},
        text_format("{%s%s%s", ending, lines, indent), 0);
  size_t next = next_line(source, end, true);
  draft(rewriter, change, next ? (struct span){next, next} : (struct span){end, end},
        text_format("%s%s}%s", next ? "" : ending, indent, next ? ending : ""), INT64_MIN);
}

static size_t leader_of(const struct rewriter *rewriter, size_t finding) {
  while (rewriter->leaders[finding] != finding)
    finding = rewriter->leaders[finding];
  return finding;
}

static void join(struct rewriter *rewriter, size_t a, size_t b) {
  a = leader_of(rewriter, a), b = leader_of(rewriter, b);
  rewriter->leaders[a > b ? a : b] = a < b ? a : b;
}

static int compare_drafts(const void *left, const void *right) {
  const struct draft *a = left, *b = right;
  if (a->edit.source != b->edit.source)
    return strcmp(a->edit.source->path, b->edit.source->path);
  if (a->edit.begin != b->edit.begin)
    return a->edit.begin < b->edit.begin ? -1 : 1;
  return (a->order > b->order) - (a->order < b->order);
}

/* Edits that touch become one, so that their order cannot be lost. */
static void merge_drafts(struct rewriter *rewriter) {
  qsort(rewriter->drafts.items, rewriter->drafts.count, sizeof(struct draft), compare_drafts);
  size_t kept = 0;
  EACH (next, rewriter->drafts) {
    struct draft *last = kept ? &rewriter->drafts.items[kept - 1] : NULL;
    if (!last || last->edit.source != next->edit.source || last->edit.end < next->edit.begin) {
      rewriter->drafts.items[kept++] = *next;
      continue;
    }
    last->edit.text = text_format("%s%s", last->edit.text, next->edit.text);
    last->edit.end = next->edit.end;
    join(rewriter, last->finding, next->finding);
  }
  rewriter->drafts.count = kept;
}

void rewrite(struct report *report, changes all, size_t *leaders) {
  struct rewriter rewriter = {.program = report->program, .all = all, .leaders = leaders};
  EACH (change, all) {
    const struct change *first = all.items;
    while (first->statement != change->statement || !first->item != !change->item)
      first++;
    join(&rewriter, first->finding, change->finding);
    if (first == change)
      (change->item ? rewrite_directive : insert_directives)(&rewriter, change);
    if (first == change && change->item)
      enclose_directive(&rewriter, change);
  }
  if (!rewriter.drafts.count)
    return;
  merge_drafts(&rewriter);
  struct finding *findings = report->findings.items;
  EACH (next, rewriter.drafts)
    PUSH(findings[leader_of(&rewriter, next->finding)].edits, next->edit);
  for (size_t i = 0; i < report->findings.count; i++)
    if (leader_of(&rewriter, i) != i)
      findings[i].fixed_with = findings[leader_of(&rewriter, i)].place;
}
