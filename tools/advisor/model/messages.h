/* MPI calls as accesses of the model. A buffer's range follows from its address, its count and its
 * datatype. Datatypes and requests are matched with their uses once the whole program has been
 * followed, when it is known which variables may hold the same value. */
#ifndef ACCCLUSTER_ADVISOR_MESSAGES_H
#define ACCCLUSTER_ADVISOR_MESSAGES_H

#include "model/walker.h"

struct post *messages_begin(void);

/* `declarator` includes its initialiser. */
void messages_note_declarator(struct walker *walker, const struct slot *slot,
                              struct phrase declarator);

/* For a call of a function that is not the program's, before its arguments are scanned. */
void messages_note_call(struct walker *walker, const struct token *name);

/* Scans an argument of such a call and returns true, if it knows what MPI does to it. */
bool messages_take_argument(struct walker *walker, const struct token *name, int number);

/* Gives the accesses their sections, and adds those of the calls that start or complete requests.
 */
void messages_end(struct walker *walker);

#endif
