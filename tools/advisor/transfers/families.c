#include "transfers/families.h"

#include "base/text.h"

static bool touches_family(const struct family *family, const struct entry *entry) {
  EACH (instance, entry->instances)
    if (family_has(family, instance->base))
      return true;
  return false;
}

static bool names_array(const struct entry *entry, const struct array *array) {
  EACH (use, array->uses)
    if (entry_has_use(entry, use))
      return true;
  return false;
}

static bool shares_array(const struct family *family, const struct entry *entry) {
  EACH (array, family->arrays)
    if (names_array(entry, *array))
      return true;
  return false;
}

static void adopt(struct family *family, struct entry entry) {
  entry.pattern = entry.owner = family->entries.count;
  PUSH(family->entries, entry);
  if (entry.form == FORM_PRESENT)
    return;
  EACH (instance, entry.instances)
    if (!family_has(family, instance->base))
      PUSH(family->classes, symbol_class(instance->base));
  EACH (recording, family->model->program->recordings)
    EACH (array, (*recording)->arrays) {
      bool is_known = false;
      EACH (known, family->arrays)
        is_known |= *known == *array;
      if (!is_known && names_array(&entry, *array))
        PUSH(family->arrays, *array);
    }
}

static void gather(struct family *family, plan entries, bool *is_taken) {
  for (bool grew = true; grew;) {
    grew = false;
    for (size_t i = 0; i < entries.count; i++) {
      const struct entry *entry = &entries.items[i];
      if (is_taken[i] || entry->form == FORM_PRESENT)
        continue;
      bool is_related = touches_family(family, entry);
      if (!is_related && family->entries.count && !shares_array(family, entry))
        continue;
      if (!is_related && family->entries.count)
        family->doubt = text_format("'%s' is another name for it", entry->name);
      adopt(family, *entry);
      grew = is_taken[i] = true;
    }
  }
  EACH (entry, entries)
    if (entry->form == FORM_PRESENT && touches_family(family, entry))
      adopt(family, *entry);
}

families families_find(const struct model *model) {
  families all = {0};
  plan entries = entries_find(model);
  for (bool *is_taken = pool_allocate(entries.count, sizeof *is_taken);;) {
    struct family family = {.model = model};
    gather(&family, entries, is_taken);
    if (!family.entries.count)
      return all;
    family_judge(&family);
    PUSH(all, family);
  }
}
