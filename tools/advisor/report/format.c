#include "report/format.h"

#include "base/text.h"

void report_write(FILE *out, const char *format, const struct report *report) {
  if (text_is(format, "json"))
    write_json(out, report);
  else if (text_is(format, "sarif"))
    write_sarif(out, report);
  else if (text_is(format, "html"))
    write_page(out, report);
  else
    write_text(out, report);
}
