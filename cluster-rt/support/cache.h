/* A folder of things that are slow to work out. Any number of processes may share it. An entry that
 * is damaged, or cannot be read or written, is merely absent, and the folder's size is bounded. */
#ifndef ACCCLUSTER_SUPPORT_CACHE_H
#define ACCCLUSTER_SUPPORT_CACHE_H

#include <stddef.h>

/* The folder for ACCCLUSTER_CACHE's value, which may be empty. Null for none; else the caller frees
 * it. The other two functions take null too. */
char *cache_folder(const char *setting);

/* Returns the value and sets `bytes`, or returns null. The caller frees it. */
void *cache_load(const char *folder, const char *key, size_t *bytes);

void cache_store(const char *folder, const char *key, const void *value, size_t bytes);

#endif
