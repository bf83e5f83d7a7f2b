/* The words and the edit for each kind of advice on a hint. The caller adds what it saves. */
#ifndef ACCCLUSTER_ADVISOR_HINT_FINDINGS_H
#define ACCCLUSTER_ADVISOR_HINT_FINDINGS_H

#include "hints/hint.h"

struct finding finding_for_narrow_hint(const struct program *program, const struct hint *hint);
struct finding finding_for_wide_hint(const struct hint *hint);
struct finding finding_for_missing_hint(const struct hint *hint);

#endif
