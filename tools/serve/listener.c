#include "listener.h"

#include "options.h"
#include "support/clock.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct address address;

static int listen_at(const struct sockaddr *place, socklen_t bytes) {
  int listener = socket(place->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
  if (listener < 0 || bind(listener, place, bytes) || listen(listener, SOMAXCONN))
    fail("cannot listen on %s: %s", address.text, strerror(errno));
  return listener;
}

/* A server that was killed has left its socket. */
static void clear_path(void) {
  struct stat status;
  if (lstat(address.local.sun_path, &status))
    return;
  if (!S_ISSOCK(status.st_mode))
    fail("cannot listen on %s: that is a file, and not a socket", address.text);
  int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
  if (probe >= 0 && connect(probe, (struct sockaddr *)&address.local, sizeof address.local) &&
      errno == ECONNREFUSED)
    unlink(address.local.sun_path);
  if (probe >= 0)
    close(probe);
}

static void remove_socket(void) {
  if (!address.is_tcp)
    unlink(address.local.sun_path);
}

static int listen_on_unix(void) {
  clear_path();
  mode_t mask = umask(S_IXUSR | S_IRWXG | S_IRWXO);
  int listener = listen_at((struct sockaddr *)&address.local, sizeof address.local);
  umask(mask);
  atexit(remove_socket);
  return listener;
}

/* Accepted sockets inherit the options. */
static int listen_on_tcp(int64_t patience) {
  struct addrinfo *list = NULL;
  fail_if(address_resolve(&address, &list));
  int listener = listen_at(list->ai_addr, list->ai_addrlen);
  setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
  setsockopt(listener, IPPROTO_TCP, TCP_USER_TIMEOUT, &(int){(int)(patience / MILLISECOND)},
             sizeof(int));
  if (!getsockname(listener, list->ai_addr, &list->ai_addrlen))
    getnameinfo(list->ai_addr, list->ai_addrlen, NULL, 0, strrchr(address.text, ':') + 1,
                sizeof address.port, NI_NUMERICSERV);
  freeaddrinfo(list);
  return listener;
}

/* The workers die with the threads that started them. */
static void stop(int number) {
  (void)number;
  remove_socket();
  _exit(EXIT_SUCCESS);
}

int listener_open(struct address *wanted, int64_t patience) {
  address = *wanted;
  int listener = address.is_tcp ? listen_on_tcp(patience) : listen_on_unix();
  *wanted = address;
  signal(SIGINT, stop);
  signal(SIGTERM, stop);
  return listener;
}
