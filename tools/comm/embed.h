/* Makes a file of this folder a null-terminated string, at build time. */
#ifndef ACCCLUSTER_TOOL_EMBED_H
#define ACCCLUSTER_TOOL_EMBED_H

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration's name takes none. */
#define EMBED(name, path)                                                                          \
  __asm__(".pushsection .rodata\n" #name ": .incbin \"" SOURCE_FOLDER "/" path "\"\n"              \
          ".byte 0\n"                                                                              \
          ".popsection");                                                                          \
  extern const char name[] __attribute__((visibility("hidden")))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
