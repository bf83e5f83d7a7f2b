#include "wire/address.h"

#include "support/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *default_path(void) {
  const char *folder = getenv("XDG_RUNTIME_DIR");
  return folder && *folder ? format_text("%s/acc-serve.sock", folder)
                           : format_text("/tmp/acc-serve-%u.sock", getuid());
}

static char *parse_unix(struct address *address, const char *given) {
  address->is_default = !*given;
  address->local.sun_family = AF_UNIX;
  char *path = *given ? duplicate_text(given) : default_path(), *problem = NULL;
  size_t room = sizeof address->local.sun_path;
  if ((size_t)snprintf(address->local.sun_path, room, "%s", path) >= room)
    problem =
        format_text("a socket's path has %zu bytes at most, and '%s' has more", room - 1, path);
  snprintf(address->text, sizeof address->text, "unix:%s", address->local.sun_path);
  free(path);
  return problem;
}

static bool parse_tcp(struct address *address, const char *host) {
  const char *colon = strrchr(host, ':');
  if (!colon)
    return false;
  size_t length = colon - host, digits = strspn(colon + 1, "0123456789");
  if (length > 2 && host[0] == '[' && colon[-1] == ']') {
    host++;
    length -= 2;
  }
  if (!length || length >= sizeof address->host || !digits || digits > 5 || colon[1 + digits] ||
      strtol(colon + 1, NULL, 10) > UINT16_MAX)
    return false;
  memcpy(address->host, host, length);
  memcpy(address->port, colon + 1, digits);
  return true;
}

char *address_parse(struct address *address, const char *text) {
  *address = (struct address){.is_tcp = strncmp(text, "tcp:", strlen("tcp:")) == 0};
  if (strncmp(text, "unix:", strlen("unix:")) == 0)
    return parse_unix(address, text + strlen("unix:"));
  snprintf(address->text, sizeof address->text, "%s", text);
  if (address->is_tcp && parse_tcp(address, text + strlen("tcp:")))
    return NULL;
  return format_text("'%s' is not unix:PATH, unix: for the default socket, or tcp:HOST:PORT", text);
}

char *address_resolve(const struct address *address, struct addrinfo **list) {
  struct addrinfo wanted = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  int error = getaddrinfo(address->host, address->port, &wanted, list);
  return error ? format_text("the host '%s' was not found: %s", address->host, gai_strerror(error))
               : NULL;
}

bool address_peer_is_trusted(int socket) {
  struct ucred peer;
  socklen_t bytes = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &bytes) == 0 &&
         (peer.uid == geteuid() || peer.uid == 0);
}
