/* Serves the editor's page, on loopback only. Every path starts with a secret token, which keeps
 * out other users and other pages; the Host check keeps out a name that is made to resolve here. */
#ifndef ACCCLUSTER_TOOL_SERVER_H
#define ACCCLUSTER_TOOL_SERVER_H

#include "editor.h"

/* Prints the page's address, and serves until an interrupt. Port 0 is any free one. */
bool serve(struct editor *editor, int port, struct problem *problem);

#endif
