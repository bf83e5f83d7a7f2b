/* The report as one HTML page: the source on the left, and the arrays and findings on the right.
 * It has no script, and its policy forbids loading anything. */
#include "base/text.h"
#include "findings/wording.h"
#include "report/drawing.h"
#include "report/escape.h"
#include "report/format.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        "page_style: .incbin \"" PAGE_STYLE "\"\n"
        ".byte 0\n"
        ".popsection");
extern const char page_style[] __attribute__((visibility("hidden")));

struct page {
  FILE *out;
  const struct report *report;
};

/* Each @ in the markup stands for the next argument, a text that is escaped. */
static void put(const struct page *page, const char *markup, ...) {
  va_list texts;
  va_start(texts, markup);
  for (; *markup; markup++)
    if (*markup == '@')
      put_html_text(page->out, va_arg(texts, const char *));
    else
      fputc(*markup, page->out);
  va_end(texts);
}

static const char *decimal(int64_t number) { return text_format("%" PRId64, number); }

static size_t source_number(const struct page *page, const struct source *source) {
  size_t number = 0;
  EACH (other, page->report->program->sources)
    if (*other == source)
      number = (size_t)(other - page->report->program->sources.items);
  return number;
}

static const char *anchor_of(const struct page *page, struct place place) {
  return text_format("s%zu-%" PRId64, source_number(page, place.source), place.line);
}

static void put_link(const struct page *page, struct place place) {
  if (!place.source)
    return;
  const char *slash = strrchr(place.source->name, '/');
  put(page, "<a class=\"place\" href=\"#@\">@:@</a> ", anchor_of(page, place),
      slash ? slash + 1 : place.source->name, decimal(place.line));
}

/* ---- The summary ---- */

static void put_figure(const struct page *page, const char *title, const char *now,
                       const char *after) {
  put(page, "<div><dt>@</dt><dd>@", title, now);
  if (!text_is(now, after))
    put(page, " <span class=\"after\">→ @</span>", after);
  put(page, "</dd></div>");
}

static void put_header(const struct page *page) {
  const struct report *report = page->report;
  const struct forecast *forecast = &report->forecast;
  put(page, "<header><div><h1>acc-advise <span>@</span></h1><p>", words_for_levels(report));
  EACH (run, report->program->recordings)
    put(page, "<code>@</code> ", (*run)->command);
  put(page, "</p></div><dl title=\"As recorded → after --fix\">");
  struct saving saving = report_saving(report);
  put_figure(page, "Between host and device", words_for_bytes(report->bytes),
             words_for_bytes(report->bytes - saving.bytes));
  put_figure(page, "Transfers", decimal(report->transfers),
             decimal(report->transfers - saving.transfers));
  if (forecast->distributions.count)
    put_figure(page, text_format("Between %s", words_for_count(forecast->ranks, "rank")),
               words_for_bytes(forecast->bytes), words_for_bytes(forecast->bytes_after));
  put(page, "</dl></header>\n");
}

/* ---- The source ---- */

struct mark {
  const char *level; /* of the first finding on the line, or with a note on it */
  LIST(size_t) findings;
};

/* One for each line, from 1. */
static struct mark *marks_of(const struct report *report, const struct source *source) {
  struct mark *marks = pool_allocate(source->lines.count + 1, sizeof *marks);
  EACH (finding, report->findings) {
    if (finding->place.source == source && (size_t)finding->place.line <= source->lines.count) {
      struct mark *mark = &marks[finding->place.line];
      mark->level = mark->findings.count ? mark->level : level_name(finding->level);
      PUSH(mark->findings, (size_t)(finding - report->findings.items));
    }
    EACH (note, finding->notes)
      if (note->place.source == source && (size_t)note->place.line <= source->lines.count &&
          !marks[note->place.line].level)
        marks[note->place.line].level = "related";
  }
  return marks;
}

static void put_badge(const struct page *page, size_t number) {
  const struct finding *finding = &page->report->findings.items[number];
  const char *label = decimal((int64_t)number + 1);
  put(page, "<a class=\"badge @\" href=\"#f@\" title=\"@\">@</a>", level_name(finding->level),
      label, finding->message, label);
}

static bool has_directives(const struct program *program, const struct source *source) {
  EACH (statement, program->statements)
    if ((*statement)->directive && (*statement)->source == source)
      return true;
  return false;
}

static void put_source(const struct page *page, const struct source *source) {
  struct mark *marks = marks_of(page->report, source);
  bool matters = has_directives(page->report->program, source), is_directive = false;
  for (size_t line = 1; line <= source->lines.count; line++)
    matters |= marks[line].level != NULL;
  if (!matters || !source->bytes)
    return;
  size_t file = source_number(page, source);
  put(page, "<h2>@</h2><div class=\"code\">\n", source->name);
  for (size_t line = 1;
       line <= source->lines.count && source->lines.items[line - 1] < source->bytes; line++) {
    struct span span = line_span(source, (int64_t)line);
    const char *text = source->text + span.begin;
    size_t length = span.end - span.begin;
    is_directive |= memmem(text, length, "pragma acc", strlen("pragma acc")) != NULL;
    fprintf(page->out, "<div id=\"s%zu-%zu\" class=\"line %s\"><b>%zu</b><span>", file, line,
            marks[line].level ? marks[line].level : "plain", line);
    EACH (number, marks[line].findings)
      put_badge(page, *number);
    put(page, is_directive ? "</span><code class=\"directive\">" : "</span><code>");
    put_html(page->out, text, length);
    put(page, "</code></div>\n");
    is_directive &= length && text[length - 1] == '\\';
  }
  put(page, "</div>\n");
}

/* ---- Findings, arrays and ranks ---- */

static void put_hunks(const struct page *page, const struct finding *finding) {
  hunks changes = finding_hunks(finding);
  EACH (hunk, changes) {
    put(page, "<div class=\"hunk\">");
    put_link(page, hunk->place);
    put(page, "<div>");
    EACH (line, hunk->removed)
      put(page, "<del>@</del>", *line);
    EACH (line, hunk->added)
      put(page, "<ins>@</ins>", *line);
    put(page, "</div></div>");
  }
}

static void put_finding(const struct page *page, const struct finding *finding) {
  size_t number = (size_t)(finding - page->report->findings.items);
  const char *level = level_name(finding->level), *fix = words_for_fix(finding);
  put(page, "<article id=\"f@\" class=\"finding @\"><h3>", decimal((int64_t)number + 1), level);
  put_badge(page, number);
  put(page, "<span class=\"level\">@</span>", level);
  put_link(page, finding->place);
  put(page, "<span class=\"rule\" title=\"@\">@</span></h3><p class=\"message\">@</p>",
      rule_description(finding->rule), finding->rule, finding->message);
  EACH (note, finding->notes) {
    put(page, "<p class=\"detail\">");
    put_link(page, note->place);
    put(page, "@</p>", note->message);
  }
  put(page, "<p class=\"evidence\">@</p>", words_for_evidence(page->report, finding));
  if (fix)
    put(page, "<p class=\"@\">@</p>", finding->withheld ? "withheld" : "detail", fix);
  put_hunks(page, finding);
  put(page, "</article>\n");
}

static void put_leg(const struct page *page, const struct picture *picture, const struct leg *leg) {
  put(page, "<div><h4><b>@</b> to the @ ", leg->kind, leg->to == DEVICE ? "device" : "host");
  if (leg->place.source)
    put(page, "<a href=\"#@\">line @</a>", anchor_of(page, leg->place), decimal(leg->place.line));
  put(page, "</h4>");
  draw_leg(page->out, picture, leg);
  int64_t size = picture->element_bytes ? picture->element_bytes : 1;
  int64_t needed = ranges_bytes(&leg->needed) / size;
  if (leg->copies)
    put(page, "<p>@ of @ needed<br>@ in @</p></div>", decimal(needed),
        words_for_count(ranges_bytes(&leg->moved) / size, "element"), words_for_bytes(leg->bytes),
        words_for_count(leg->copies, "transfer"));
  else
    put(page, "<p>@ read stale</p></div>", words_for_count(needed, "element"));
}

static void put_array(const struct page *page, const struct picture *picture) {
  put(page, "<article class=\"array\"><h3><code>@<span>", picture->name);
  EACH (extent, picture->extents)
    put(page, "[@]", decimal(*extent));
  legs all = legs_of(page->report->program, picture);
  put(page, "</span></code>");
  put_link(page, picture->place);
  put(page, "<span class=\"rule\">@@</span></h3><div class=\"legs\">",
      words_for_bytes(picture->bytes), all.count ? "" : ", never moved");
  EACH (leg, all)
    put_leg(page, picture, leg);
  put(page, "</div></article>\n");
}

/* Those not yet shown that have the name, or all of them if that is null. */
static void put_arrays(const struct page *page, const char *name, bool *shown) {
  EACH (picture, page->report->pictures)
    if (!shown[picture - page->report->pictures.items] && (!name || text_is(picture->name, name))) {
      shown[picture - page->report->pictures.items] = true;
      put_array(page, picture);
    }
}

static bool is_first_for_array(const struct report *report, const struct finding *finding) {
  for (const struct finding *other = report->findings.items; other < finding; other++)
    if (text_is(other->array, finding->array))
      return false;
  return true;
}

/* An array's findings follow its pictures, and the array with the gravest finding comes first. */
static void put_advice(const struct page *page) {
  const struct report *report = page->report;
  bool *shown = allocate(report->pictures.count, sizeof *shown);
  put(page, "<h2>Findings</h2>\n");
  if (!report->findings.count)
    put(page, "<p class=\"detail\">There is nothing to change.</p>\n");
  EACH (first, report->findings) {
    if (!is_first_for_array(report, first))
      continue;
    put(page, "<div class=\"group\">");
    if (first->array)
      put_arrays(page, first->array, shown);
    EACH (finding, report->findings)
      if (finding == first || text_is(finding->array, first->array))
        put_finding(page, finding);
    put(page, "</div>");
  }
  if (memchr(shown, false, report->pictures.count))
    put(page, "<h2>Arrays with no findings</h2>\n");
  put_arrays(page, NULL, shown);
  free(shown);
}

static void put_legend(const struct page *page) {
  put(page, "<ul class=\"legend\">");
  for (int shade = SHADES - 1; shade >= 0; shade--)
    put(page, "<li><i class=\"@\"></i>@</li>", shade_words[shade].class,
        shade_words[shade].meaning);
  put(page, "</ul>\n");
}

static void put_forecast(const struct page *page, const struct forecast *forecast) {
  if (!forecast->distributions.count)
    return;
  put(page, "<h2>On @</h2>", words_for_count(forecast->ranks, "rank"));
  if (forecast->doubt)
    put(page, "<p class=\"withheld\">@</p>", forecast->doubt);
  put(page, "<table><tr><th>Loop</th><th>Partition and halo</th><th>Between ranks</th></tr>\n");
  EACH (one, forecast->distributions) {
    put(page, "<tr><td>");
    put_link(page, one->place);
    put(page, "</td><td>@</td><td>@", one->text, words_for_bytes(one->bytes));
    if (one->bytes != one->bytes_after)
      put(page, " <span class=\"after\">→ @</span>", words_for_bytes(one->bytes_after));
    put(page, "</td></tr>\n");
  }
  put(page, "</table>\n");
}

void write_page(FILE *out, const struct report *report) {
  const struct page page = {out, report};
  put(&page,
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" "
      "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>acc-advise: @</title>\n",
      words_for_levels(report));
  fprintf(out, "<style>\n%s</style></head><body>\n", page_style);
  put_header(&page);
  put(&page, "<main><section id=\"source\" tabindex=\"0\">\n");
  EACH (source, report->program->sources)
    put_source(&page, *source);
  put(&page, "</section><section id=\"advice\" tabindex=\"0\">\n");
  put_legend(&page);
  put_advice(&page);
  put_forecast(&page, &report->forecast);
  put(&page, "</section></main></body></html>\n");
}
