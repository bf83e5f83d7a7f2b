#include "server.h"

#include "embed.h"
#include "support/integers.h"
#include "support/memory.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>

EMBED(index_html, "page/index.html");
EMBED(page_css, "page/page.css");
EMBED(board_js, "page/board.js");
EMBED(dom_js, "page/dom.js");
EMBED(main_js, "page/main.js");
EMBED(matrix_js, "page/matrix.js");
EMBED(panels_js, "page/panels.js");
EMBED(pattern_js, "page/pattern.js");
EMBED(session_js, "page/session.js");
EMBED(timeline_js, "page/timeline.js");

static const struct {
  const char *name, *type, *text;
} FILES[] = {
    {"", "text/html; charset=utf-8", index_html},  {"page.css", "text/css", page_css},
    {"board.js", "text/javascript", board_js},     {"dom.js", "text/javascript", dom_js},
    {"main.js", "text/javascript", main_js},       {"matrix.js", "text/javascript", matrix_js},
    {"panels.js", "text/javascript", panels_js},   {"pattern.js", "text/javascript", pattern_js},
    {"session.js", "text/javascript", session_js}, {"timeline.js", "text/javascript", timeline_js}};

enum { TOKEN_BYTES = 16, PREFIX_LENGTH = 2 * TOKEN_BYTES + 2, IDLE_SECONDS = 60 };

struct server {
  struct editor *editor;
  char prefix[PREFIX_LENGTH + 1]; /* "/TOKEN/" */
};

/* It keeps one byte past the limit, so that readers can tell. */
struct upload {
  char *bytes;
  size_t count, capacity;
};

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
                               const char *text) {
  static const char *const headers[][2] = {
      {"Content-Security-Policy",
       "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'"},
      {"Referrer-Policy", "no-referrer"},
      {"X-Content-Type-Options", "nosniff"},
      {"Cache-Control", "no-store"}};
  struct MHD_Response *response =
      MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
  if (!response)
    return MHD_NO;
  MHD_add_response_header(response, "Content-Type", type);
  for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
    MHD_add_response_header(response, headers[i][0], headers[i][1]);
  enum MHD_Result result = MHD_queue_response(connection, status, response);
  MHD_destroy_response(response);
  return result;
}

/* Any port will do, since a tunnel may change it. */
static bool has_own_host(struct MHD_Connection *connection) {
  const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
  size_t length = host ? strcspn(host, ":") : 0;
  if (length != strlen("localhost") ||
      (strncasecmp(host, "localhost", length) != 0 && strncmp(host, "127.0.0.1", length) != 0))
    return false;
  const char *port = host + length + (host[length] == ':');
  return !port[strspn(port, "0123456789")];
}

/* It takes the same time however much of the token is right. */
static bool has_token(const struct server *server, const char *path) {
  if (strlen(path) < PREFIX_LENGTH)
    return false;
  unsigned difference = 0;
  for (size_t i = 0; i < PREFIX_LENGTH; i++)
    difference |= (unsigned char)(path[i] ^ server->prefix[i]);
  return !difference;
}

static enum MHD_Result send_file(struct MHD_Connection *connection, const char *name) {
  for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++)
    if (strcmp(name, FILES[i].name) == 0)
      return respond(connection, MHD_HTTP_OK, FILES[i].type, FILES[i].text);
  return respond(connection, MHD_HTTP_NOT_FOUND, "text/plain", "There is no such file.\n");
}

static enum MHD_Result send_answer(struct server *server, struct MHD_Connection *connection,
                                   const char *action, const struct upload *upload) {
  struct problem problem = {0};
  json_t *answer = NULL;
  if (upload->count > MOST_FILE_BYTES && strcmp(action, "open") != 0)
    refuse(&problem, "the pattern is over the limit of %d MiB", MOST_FILE_BYTES >> 20);
  else
    answer = editor_answer(server->editor, action, upload->count ? upload->bytes : "",
                           upload->count, &problem);
  unsigned status = answer ? MHD_HTTP_OK : MHD_HTTP_BAD_REQUEST;
  if (!answer)
    answer = json_pack("{s:s, s:i}", "error", problem.text, "column", problem.column);
  char *text = json_dumps(answer, JSON_COMPACT | JSON_ENCODE_ANY);
  enum MHD_Result result = text ? respond(connection, status, "application/json", text) : MHD_NO;
  free(text);
  json_decref(answer);
  return result;
}

static void take_in(struct upload *upload, const char *data, size_t count) {
  count = smaller((int64_t)count, MOST_FILE_BYTES + 1 - (int64_t)upload->count);
  upload->bytes = reserve(upload->bytes, &upload->capacity, upload->count + count, 1);
  memcpy(upload->bytes + upload->count, data, count);
  upload->count += count;
}

/* The library calls this once for the headers, once for each piece of a body, and once more. */
static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *data,
                              size_t *count, void **upload) {
  (void)version;
  struct server *server = context;
  if (!has_own_host(connection) || !has_token(server, path))
    return respond(connection, MHD_HTTP_FORBIDDEN, "text/plain",
                   "Open the address that acc-comm printed.\n");
  if (strcmp(method, "POST") != 0)
    return send_file(connection, path + PREFIX_LENGTH);
  if (!*upload)
    *upload = allocate(1, sizeof(struct upload));
  else if (*count)
    take_in(*upload, data, *count);
  else
    return send_answer(server, connection, path + PREFIX_LENGTH, *upload);
  *count = 0;
  return MHD_YES;
}

static void forget(void *context, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode why) {
  (void)context, (void)connection, (void)why;
  struct upload *upload = *state;
  if (upload)
    free(upload->bytes);
  free(upload);
  *state = NULL;
}

static bool make_prefix(char prefix[PREFIX_LENGTH + 1]) {
  unsigned long long words[TOKEN_BYTES / sizeof(unsigned long long)];
  if (getentropy(words, sizeof words) != 0)
    return false;
  snprintf(prefix, PREFIX_LENGTH + 1, "/%016llx%016llx/", words[0], words[1]);
  return true;
}

bool serve(struct editor *editor, int port, struct problem *problem) {
  struct server server = {.editor = editor};
  if (!make_prefix(server.prefix))
    return refuse(problem, "cannot make a token: %s", strerror(errno));
  sigset_t endings;
  sigemptyset(&endings);
  sigaddset(&endings, SIGINT);
  sigaddset(&endings, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &endings, NULL);
  struct sockaddr_in address = {
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  /* One thread answers, so requests take turns. */
  struct MHD_Daemon *daemon =
      MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD, port, NULL, NULL, handle, &server,
                       MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_NOTIFY_COMPLETED, forget, NULL,
                       MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
  if (!daemon)
    return refuse(problem, "cannot listen on port %d: %s", port, strerror(errno));
  printf("http://127.0.0.1:%d%s\n", MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port,
         server.prefix);
  fflush(stdout);
  fprintf(stderr, "Open that address in a browser. Save writes %s, and Ctrl-C ends the editor.\n",
          editor->save_path);
  int ending;
  sigwait(&endings, &ending);
  MHD_stop_daemon(daemon);
  return true;
}
