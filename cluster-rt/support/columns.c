#include "support/columns.h"

#include <locale.h>
#include <stdbool.h>
#include <wchar.h>

int columns_of(const char *text, size_t bytes) {
  static locale_t utf8;
  if (!utf8)
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
  locale_t programs = uselocale(utf8);
  int columns = 0;
  for (size_t at = 0; at < bytes;) {
    wchar_t character = 0;
    size_t length = mbrtowc(&character, text + at, bytes - at, &(mbstate_t){0});
    bool is_valid = 0 < length && length <= bytes - at;
    columns += is_valid && wcwidth(character) >= 0 ? wcwidth(character) : 1;
    at += is_valid ? length : 1;
  }
  uselocale(programs);
  return columns;
}
