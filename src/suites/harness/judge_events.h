// What the harnesses of GoogleTest and Catch2 share: the secret, and the events.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>

namespace {

char secret[64];
pid_t own_process;
// The rest of the plan, from the end of its first line. With no test named in it, all run.
const char *wanted = "";
// Standard output as it was at the start, since the submission may close that, or send it to a file.
int channel = 1;

// Before the submission's own constructors. A process that a death test starts finds no plan.
__attribute__((constructor(101))) void read_plan() {
  const char *path = "../judge/plan";
  if (FILE *plan = std::fopen(path, "r")) {
    static char *rest;
    size_t size = 0;
    if (std::fscanf(plan, "%63s", secret) == 1) own_process = getpid();
    if (getdelim(&rest, &size, '\0', plan) > 1) wanted = rest;
    std::fclose(plan);
    std::remove(path);
    channel = fcntl(1, F_DUPFD_CLOEXEC, 30);
  }
}

std::string quote(const std::string &text) {
  const size_t longest = 4000;
  std::string quoted = "\"";
  for (unsigned char c : text.substr(0, longest)) {
    char escape[8];
    std::snprintf(escape, sizeof escape, "\\u%04x", c);
    quoted += c < ' ' || c == '"' || c == '\\' ? escape : std::string(1, c);
  }
  return quoted + '"';
}

std::string field(const char *name, const std::string &text) { return quote(name) + ':' + quote(text); }

void emit(const char *event, const std::string &json) {
  if (getpid() != own_process) return;
  std::cout.flush();
  std::fflush(stdout);
  dprintf(channel, "\n%s{\"%s\":%s}\n", secret, event, json.c_str());
}

// The first failure of the test that is under way.
struct Outcome {
  std::string status = "passed", kind, message, trace;
  int failures = 0;

  void fail(bool is_exception, const std::string &said, const char *file, long line) {
    if (failures++) return;
    status = is_exception ? "error" : "failed";
    kind = "an exception";
    message = said;
    if (file) trace = std::string("at ") + file + ':' + std::to_string(line);
  }

  std::string json(const std::string &id, const std::string &file, const std::string &group) const {
    return '{' + field("id", id) + ',' + field("file", file) + ',' + field("class", group) + ',' +
           field("status", status) + ',' + field("kind", kind) + ',' + field("message", message) + ',' +
           field("trace", trace) + '}';
  }
};

// Tells of a test that the framework has, and does not run.
void leave_out(const std::string &id, const std::string &why) {
  emit("left-out", '{' + field("id", id) + ',' + field("status", "skipped") + ',' + field("message", why) + '}');
}

// Destructors and threads that the submission has left are not waited for, unless a memory tool
// is watching: it looks for leaks once the destructors have run.
[[noreturn]] void finish() {
  emit("done", "{}");
  if (std::getenv("ASAN_OPTIONS")) std::exit(0);
  _exit(0);
}

}  // namespace
