#include "findings/patch.h"

#include "base/text.h"
#include "support/integers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CONTEXT_LINES = 3 };

typedef LIST(struct edit) edits;

static bool clashes(const struct finding *a, const struct finding *b) {
  EACH (x, a->edits)
    EACH (y, b->edits)
      if (x->source == y->source && x->begin < y->end && y->begin < x->end)
        return true;
  return false;
}

void patch_resolve(struct report *report) {
  EACH (finding, report->findings)
    for (struct finding *other = report->findings.items; other < finding; other++)
      if (!finding->withheld && !other->withheld && clashes(finding, other))
        finding->withheld = "another fix changes the same text; record again after that one";
}

static edits edits_of(const struct report *report, const struct source *source) {
  edits list = {0};
  EACH (finding, report->findings)
    EACH (edit, finding->edits) {
      if (finding->withheld || edit->source != source)
        continue;
      PUSH(list, *edit);
      struct edit *at = &LAST(list);
      for (; at > list.items && at[-1].begin + at[-1].end > edit->begin + edit->end; at--)
        *at = at[-1];
      *at = *edit;
    }
  return list;
}

/* Writes the bytes of `span` with the edits, which lie in it, made. */
static void write_edited(FILE *out, const struct source *source, struct span span, edits list) {
  EACH (edit, list) {
    fwrite(source->text + span.begin, 1, edit->begin - span.begin, out);
    fputs(edit->text, out);
    span.begin = edit->end;
  }
  fwrite(source->text + span.begin, 1, span.end - span.begin, out);
}

static void require_unchanged(const struct source *source) {
  FILE *file = fopen(source->path, "rb");
  if (!file)
    fail("cannot read %s: %s; nothing was changed", source->path, strerror(errno));
  char *now = allocate_raw(source->bytes + 1);
  size_t bytes = fread(now, 1, source->bytes + 1, file);
  fclose(file);
  if (bytes != source->bytes || memcmp(now, source->text, bytes))
    fail("%s has changed since it was recorded; build and record it again", source->path);
  free(now);
}

/* Advice on one file rests on the others too. */
static void require_all_unchanged(const struct report *report) {
  EACH (source, report->program->sources)
    if ((*source)->bytes)
      require_unchanged(*source);
}

/* Counting from 0. */
static size_t line_offset(const struct source *source, int64_t line) {
  return line < (int64_t)source->lines.count ? source->lines.items[larger(line, 0)] : source->bytes;
}

static int64_t print_lines(FILE *out, char mark, const char *text, size_t bytes) {
  int64_t count = 0;
  for (const char *end = text + bytes; text < end; count++) {
    const char *stop = memchr(text, '\n', (size_t)(end - text));
    fputc(mark, out);
    fwrite(text, 1, (size_t)((stop ? stop : end) - text), out);
    fputs(stop ? "\n" : "\n\\ No newline at end of file\n", out);
    text = stop ? stop + 1 : end;
  }
  return count;
}

struct hunk_writer {
  FILE *out;
  const struct source *source;
  int64_t old_lines, new_lines;
};

static void print_context(struct hunk_writer *hunk, size_t begin, size_t end) {
  int64_t count = print_lines(hunk->out, ' ', hunk->source->text + begin, end - begin);
  hunk->old_lines += count, hunk->new_lines += count;
}

/* The whole lines that an edit touches. One that only adds or removes lines touches no other. */
static struct span lines_of(const struct edit *edit) {
  struct place first = place_at(edit->source, edit->begin),
               last = place_at(edit->source, edit->end);
  size_t length = strlen(edit->text);
  bool is_whole = last.column == 1 && (length ? edit->text[length - 1] == '\n' : first.column == 1);
  return (struct span){line_offset(edit->source, first.line - 1),
                       is_whole ? edit->end : line_offset(edit->source, last.line)};
}

/* Prints the first edits of the list, as many as share lines, and returns where those end. */
static size_t print_change(struct hunk_writer *hunk, edits *list) {
  struct span span = lines_of(list->items);
  edits own = {list->items, 1, 0};
  for (; own.count < list->count && lines_of(&own.items[own.count]).begin < span.end; own.count++)
    span.end = (size_t)larger((int64_t)span.end, (int64_t)lines_of(&own.items[own.count]).end);
  char *text;
  size_t bytes;
  FILE *memory = open_memstream(&text, &bytes);
  write_edited(memory, hunk->source, span, own);
  fclose(memory);
  hunk->old_lines +=
      print_lines(hunk->out, '-', hunk->source->text + span.begin, span.end - span.begin);
  hunk->new_lines += print_lines(hunk->out, '+', text, bytes);
  free(text);
  list->items += own.count, list->count -= own.count;
  return span.end;
}

/* Prints a hunk with the first edits of the list, and returns how many lines it adds. */
static int64_t print_hunk(FILE *out, const struct source *source, edits *list, int64_t shift) {
  char *text;
  size_t bytes;
  struct hunk_writer hunk = {.out = open_memstream(&text, &bytes), .source = source};
  int64_t first = larger(place_at(source, list->items->begin).line - 1 - CONTEXT_LINES, 0);
  size_t at = line_offset(source, first);
  do {
    print_context(&hunk, at, lines_of(list->items).begin);
    at = print_change(&hunk, list);
  } while (list->count && place_at(source, list->items->begin).line - place_at(source, at).line <=
                              2 * (int64_t)CONTEXT_LINES);
  print_context(&hunk, at, line_offset(source, place_at(source, at).line - 1 + CONTEXT_LINES));
  fclose(hunk.out);
  fprintf(out, "@@ -%ld,%ld +%ld,%ld @@\n", first + 1, hunk.old_lines, first + 1 + shift,
          hunk.new_lines);
  fwrite(text, 1, bytes, out);
  free(text);
  return hunk.new_lines - hunk.old_lines;
}

/* From the current folder if it lies under that, as `patch -p1` and `git apply` want it. */
static const char *patch_name(const struct source *source) {
  char *here = getcwd(NULL, 0), *real = realpath(source->path, NULL);
  const char *folder = text_format("%s/", here ? here : "");
  const char *path = text_format("%s", real ? real : source->path);
  free(here);
  free(real);
  return path + (strncmp(path, folder, strlen(folder)) ? 1 : strlen(folder));
}

/* A tab ends a name that has spaces. One that has a tab or a line's end is quoted, as in C. */
static void print_name(FILE *out, const char *mark, const char *name) {
  if (!strpbrk(name, "\t\n\r")) {
    fprintf(out, "%s %s%s\n", mark, name, strchr(name, ' ') ? "\t" : "");
    return;
  }
  fprintf(out, "%s \"", mark);
  for (; *name; name++)
    fprintf(out, strchr("\t\n\r\"\\", *name) ? "\\%03o" : "%c", *name);
  fputs("\"\n", out);
}

void patch_print(FILE *out, const struct report *report) {
  require_all_unchanged(report);
  EACH (source, report->program->sources) {
    edits list = edits_of(report, *source);
    if (!list.count)
      continue;
    print_name(out, "---", text_format("a/%s", patch_name(*source)));
    print_name(out, "+++", text_format("b/%s", patch_name(*source)));
    for (int64_t shift = 0; list.count;)
      shift += print_hunk(out, *source, &list, shift);
  }
}

struct replacement {
  const char *name, *path;
  char *temporary;
};

/* Returns false, with errno set, if it cannot. */
static bool write_replacement(struct replacement *replacement, const struct source *source,
                              edits list) {
  struct stat status;
  const char *path = replacement->path = realpath(source->path, NULL);
  if (!path || stat(path, &status) || access(path, W_OK))
    return false;
  char *temporary = duplicate_text(text_format("%s.XXXXXX", path));
  int descriptor = mkstemp(temporary);
  if (descriptor < 0)
    return false;
  replacement->temporary = temporary;
  FILE *file = fdopen(descriptor, "wb");
  if (!file)
    return false;
  write_edited(file, source, (struct span){0, source->bytes}, list);
  /* Only root may give a file away, and for anyone else the owner is right already. */
  bool is_written = !fflush(file) && !ferror(file) &&
                    (!fchown(descriptor, status.st_uid, status.st_gid) || errno == EPERM) &&
                    !fchmod(descriptor, status.st_mode) && !fsync(descriptor);
  return !fclose(file) && is_written;
}

/* Every new file is complete on disk before the first takes the place of an old one. */
void patch_apply(const struct report *report) {
  require_all_unchanged(report);
  LIST(struct replacement) replacements = {0};
  EACH (source, report->program->sources) {
    edits list = edits_of(report, *source);
    if (!list.count)
      continue;
    PUSH(replacements, (struct replacement){.name = (*source)->name});
    if (write_replacement(&LAST(replacements), *source, list))
      continue;
    const char *reason = strerror(errno);
    EACH (replacement, replacements)
      if (replacement->temporary)
        unlink(replacement->temporary);
    fail("cannot write %s: %s; nothing was changed", (*source)->path, reason);
  }
  EACH (replacement, replacements) {
    if (rename(replacement->temporary, replacement->path))
      fail("cannot replace %s: %s; its fixed text is in %s", replacement->path, strerror(errno),
           replacement->temporary);
    fprintf(stderr, "acc-advise: fixed %s\n", replacement->name);
  }
  if (!replacements.count)
    fputs("acc-advise: nothing to fix\n", stderr);
}
