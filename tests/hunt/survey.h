/* What a kernel's twin calls. The twin is the kernel's text with every access and every loop
 * reported. A call that shows the launch to be invalid does not return. */
#ifndef HUNT_SURVEY_H
#define HUNT_SURVEY_H

#include "scene.h"

enum access { READ = 1, WRITE = 2, UPDATE = READ | WRITE, ATOMIC = 4 | UPDATE };

struct view;
struct view *survey_view(int array);
/* The field's address. The subscripts are wide, so that a size_t that has wrapped stays large. */
void *survey_touch(struct view *view, enum access access, __int128 row, __int128 column, int field);

/* Round, and at the top of, a loop whose iterations are promised to be independent. */
void survey_enter(void);
void survey_next(void);
void survey_leave(void);
/* At the top of any other loop. */
void survey_step(void);
/* For anything else that the kernel's text promises. */
void survey_require(_Bool holds);

#endif
