/* Where a server is: unix:PATH, unix: for the user's default socket, or tcp:HOST:PORT. */
#ifndef ACCCLUSTER_WIRE_ADDRESS_H
#define ACCCLUSTER_WIRE_ADDRESS_H

#include <netdb.h>
#include <stdbool.h>
#include <sys/un.h>

struct address {
  bool is_tcp;
  bool is_default;
  struct sockaddr_un local;
  char host[256], port[8];
  char text[288]; /* for messages, with the default's path filled in */
};

/* Here and in all of wire/, a function that returns `char *` gives null on success, and otherwise
 * what is wrong, which the caller frees. */
char *address_parse(struct address *address, const char *text);

/* For TCP. The caller ends the list with freeaddrinfo. */
char *address_resolve(const struct address *address, struct addrinfo **list);

/* Whether the process at the other end of a Unix socket is this user's, or root's. */
bool address_peer_is_trusted(int socket);

#endif
