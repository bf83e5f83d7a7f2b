#include "wire/wire.h"

#include <errno.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { NETWORK_BYTES = 288 << 10 }; /* a full frame's records */

static enum progress count(ssize_t moved, size_t *done) {
  if (moved <= 0)
    return moved < 0 && (errno == EAGAIN || errno == EINTR) ? PROGRESS_BLOCKED : PROGRESS_CLOSED;
  *done += moved;
  return PROGRESS_MADE;
}

static enum progress read_socket(int socket, char *data, size_t bytes, size_t *done) {
  return count(recv(socket, data + *done, bytes - *done, MSG_DONTWAIT), done);
}

static enum progress write_socket(int socket, const char *data, size_t bytes, size_t *done) {
  return count(send(socket, data + *done, bytes - *done, MSG_DONTWAIT | MSG_NOSIGNAL), done);
}

static enum progress fill(struct wire *wire) {
  char *room = NULL;
  int bytes = BIO_nwrite0(wire->network, &room);
  size_t done = 0;
  enum progress progress =
      bytes > 0 ? read_socket(wire->socket, room, bytes, &done) : PROGRESS_INVALID;
  if (done)
    BIO_nwrite(wire->network, &room, (int)done);
  return progress;
}

static enum progress drain(struct wire *wire) {
  enum progress progress = PROGRESS_MADE;
  while (progress == PROGRESS_MADE && BIO_ctrl_pending(wire->network)) {
    char *records = NULL;
    size_t bytes = BIO_nread0(wire->network, &records), done = 0;
    progress = write_socket(wire->socket, records, bytes, &done);
    if (done)
      BIO_nread(wire->network, &records, (int)done);
  }
  return progress;
}

/* Gives TLS what it lacked in the call that returned `result`. */
static enum progress serve_tls(struct wire *wire, int result) {
  int error = SSL_get_error(wire->tls, result);
  ERR_clear_error();
  if (error == SSL_ERROR_WANT_READ)
    return fill(wire);
  if (error == SSL_ERROR_WANT_WRITE)
    return drain(wire);
  return error == SSL_ERROR_ZERO_RETURN ? PROGRESS_CLOSED : PROGRESS_INVALID;
}

void wire_secure(struct wire *wire, SSL *tls) {
  BIO *inner = NULL;
  BIO_new_bio_pair(&inner, NETWORK_BYTES, &wire->network, NETWORK_BYTES);
  SSL_set_bio(tls, inner, inner);
  SSL_set_mode(tls, SSL_MODE_ENABLE_PARTIAL_WRITE);
  wire->tls = tls;
}

enum progress wire_shake_hands(struct wire *wire, short *events) {
  for (;;) {
    ERR_clear_error();
    int result = SSL_do_handshake(wire->tls);
    *events = POLLOUT;
    enum progress progress = drain(wire);
    if (progress != PROGRESS_MADE || result == 1)
      return progress;
    *events = POLLIN;
    progress = serve_tls(wire, result);
    if (progress != PROGRESS_MADE)
      return progress;
  }
}

/* The program may use OpenSSL too, and SSL_get_error would take its errors for this call's. */
static enum progress read_tls(struct wire *wire, char *data, size_t bytes, size_t *done) {
  size_t moved = 0;
  ERR_clear_error();
  int result = SSL_read_ex(wire->tls, data + *done, bytes - *done, &moved);
  return result ? count((ssize_t)moved, done) : serve_tls(wire, result);
}

static enum progress write_tls(struct wire *wire, const char *data, size_t bytes, size_t *done) {
  size_t moved = 0;
  ERR_clear_error();
  int result = SSL_write_ex(wire->tls, data + *done, bytes - *done, &moved);
  return result ? count((ssize_t)moved, done) : serve_tls(wire, result);
}

enum progress wire_read(struct wire *wire, void *data, size_t bytes, size_t *done) {
  enum progress progress = PROGRESS_MADE;
  while (progress == PROGRESS_MADE && *done < bytes)
    progress = wire->tls ? read_tls(wire, data, bytes, done)
                         : read_socket(wire->socket, data, bytes, done);
  return progress;
}

enum progress wire_write(struct wire *wire, const void *data, size_t bytes, size_t *done) {
  enum progress progress = PROGRESS_MADE;
  while (progress == PROGRESS_MADE && *done < bytes)
    progress = wire->tls ? write_tls(wire, data, bytes, done)
                         : write_socket(wire->socket, data, bytes, done);
  return wire->tls && progress == PROGRESS_MADE ? drain(wire) : progress;
}

void wire_close(struct wire *wire) {
  SSL_free(wire->tls);
  BIO_free(wire->network);
  if (wire->socket >= 0)
    close(wire->socket);
  *wire = (struct wire){.socket = -1};
}
