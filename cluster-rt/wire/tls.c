#include "wire/tls.h"

#include <openssl/ssl.h>
#include <string.h>

static unsigned give_secret(const struct key *key, unsigned char *secret, unsigned room) {
  if (!key || room < SECRET_BYTES)
    return 0;
  memcpy(secret, key->secret, SECRET_BYTES);
  return SECRET_BYTES;
}

static unsigned offer_key(SSL *tls, const char *hint, char *name, unsigned name_room,
                          unsigned char *secret, unsigned room) {
  (void)hint;
  const struct key *key = SSL_get_app_data(tls);
  snprintf(name, name_room, "%s", key->name);
  return give_secret(key, secret, room);
}

/* OpenSSL takes the first key that is found, and fails unless the client proves that one. */
static unsigned find_key(SSL *tls, const char *name, unsigned char *secret, unsigned room) {
  const struct key *key = keys_find(SSL_CTX_get_app_data(SSL_get_SSL_CTX(tls)), name);
  SSL_set_app_data(tls, (char *)key);
  return give_secret(key, secret, room);
}

/* Keys that come from these callbacks are tied to SHA-256. */
static SSL *start(const SSL_METHOD *method, const struct keys *keys) {
  /* Other threads, and the runtime's destructor, still use a connection after exit's handlers. */
  OPENSSL_init_ssl(OPENSSL_INIT_NO_ATEXIT, NULL);
  SSL_CTX *context = SSL_CTX_new(method);
  SSL *tls = NULL;
  if (context && SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) &&
      SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256") &&
      SSL_CTX_set_num_tickets(context, 0) && SSL_CTX_set_app_data(context, (char *)keys))
    tls = SSL_new(context);
  SSL_CTX_free(context);
  return tls;
}

SSL *tls_client(const struct key *key) {
  SSL *tls = start(TLS_client_method(), NULL);
  if (tls) {
    SSL_set_app_data(tls, (char *)key);
    /* No authority is trusted, so a certificate is no way round the key. */
    SSL_set_verify(tls, SSL_VERIFY_PEER, NULL);
    SSL_set_psk_client_callback(tls, offer_key);
    SSL_set_connect_state(tls);
  }
  return tls;
}

SSL *tls_server(const struct keys *keys) {
  SSL *tls = start(TLS_server_method(), keys);
  if (tls) {
    SSL_set_psk_server_callback(tls, find_key);
    SSL_set_accept_state(tls);
  }
  return tls;
}

const struct key *tls_key(const SSL *tls) {
  return SSL_session_reused(tls) ? SSL_get_app_data(tls) : NULL;
}
