/* TLS 1.3 with a pre-shared key and an ephemeral key exchange. Each side proves that it has the
 * key, and there are no certificates. */
#ifndef ACCCLUSTER_WIRE_TLS_H
#define ACCCLUSTER_WIRE_TLS_H

#include "wire/keys.h"

#include <openssl/types.h>

/* The keys must outlast the handshake. Both return null if OpenSSL is out of memory. */
SSL *tls_client(const struct key *key);
SSL *tls_server(const struct keys *keys);

/* On the server, after the handshake: the key that the client has proved. */
const struct key *tls_key(const SSL *tls);

#endif
