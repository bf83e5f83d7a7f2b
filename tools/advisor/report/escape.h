/* Keeps the user's names and source text as text, whatever bytes they hold. */
#ifndef ACCCLUSTER_ADVISOR_ESCAPE_H
#define ACCCLUSTER_ADVISOR_ESCAPE_H

#include <jansson.h>
#include <stdio.h>

/* Valid UTF-8 for people to read. As Clang does, it spells a byte that is no character as <FF>,
 * and a character that would steer a terminal or reorder the line as <U+001B>. Tabs stay. */
void put_visible(FILE *out, const char *bytes, size_t count);
void put_visible_text(FILE *out, const char *text);

/* The same, as HTML for an element's content or a quoted attribute. */
void put_html(FILE *out, const char *bytes, size_t count);
void put_html_text(FILE *out, const char *text);

/* Tabs and spaces that are as wide as put_visible's text, if each character takes one column. */
void put_blanks(FILE *out, const char *bytes, size_t count);

/* A byte that is no character counts as one. */
size_t count_characters(const char *bytes, size_t count);

/* A new reference. A byte that is no character becomes U+FFFD, and a null text becomes null. */
json_t *json_text(const char *text);

/* Writes a document in ASCII, and gives up the reference to it. */
void put_json(FILE *out, json_t *json);

/* A file's absolute path as a URI, or its relative path as a reference. */
const char *uri_of(const char *path);

#endif
