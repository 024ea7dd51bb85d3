/* Tells `judge` of each of Unity's tests. The tests are compiled to call these runners in place of Unity's. */
#define _POSIX_C_SOURCE 200809L
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "unity.h"

/* At the end of the file of tests. It makes the false claim of that number, if it has so many. */
int judge_unity_tripwire(int number);

static char secret[64];
static pid_t own_process;
/* The rest of the plan, from the end of its first line. With no test named in it, all run. */
static const char *wanted = "";
/* Standard output as it was at the start, since the submission may close that, or send it to a file. */
static int channel = 1;
static const char *file = "";
static int is_in_a_test;

static struct Name {
  char *text;
  struct Name *earlier;
} *names;

/* The caller frees it. */
static char *quote(const char *text) {
  char *quoted = calloc(6 * strlen(text) + 3, 1), *end = quoted;
  *end++ = '"';
  for (; *text; text++) {
    unsigned char c = *text;
    end += sprintf(end, c < ' ' || c == '"' || c == '\\' ? "\\u%04x" : "%c", c);
  }
  *end = '"';
  return quoted;
}

static void emit(const char *event, const char *json) {
  if (getpid() != own_process) return;
  fflush(stdout);
  dprintf(channel, "\n%s{\"%s\":%s}\n", secret, event, json);
}

static int is_noticed(int number) {
  Unity.CurrentTestFailed = Unity.CurrentTestIgnored = 0;
  if (TEST_PROTECT()) {
    if (!judge_unity_tripwire(number)) return -1;
  }
  return Unity.CurrentTestFailed != 0;
}

/* An exit within a test is the submission's, and so not the end of the tests. */
static void finish(void) {
  int number = 0, noticed;
  if (is_in_a_test) return;
  Unity.TestFile = Unity.CurrentTestName = "";
  while ((noticed = is_noticed(number)) > 0) number++;
  if (!noticed) emit("tampering", "\"it redefines an assertion macro\"");
  emit("done", "{}");
}

/* Before the submission's own constructors. */
__attribute__((constructor(101))) static void read_plan(void) {
  static char *rest;
  const char *path = "../judge/plan";
  size_t size = 0;
  FILE *plan = fopen(path, "r");
  if (!plan) return;
  if (fscanf(plan, "%63s", secret) == 1) own_process = getpid();
  if (getdelim(&rest, &size, '\0', plan) > 1) wanted = rest;
  fclose(plan);
  remove(path);
  channel = fcntl(1, F_DUPFD_CLOEXEC, 30);
  file = getenv("JUDGE_TEST_FILE");
  atexit(finish);
}

static char id[4096];
static UNITY_COUNTER_TYPE failures_before, ignored_before;

/* Returns whether the test is to run. Those that share a name are `name`, `name (2)` and so on. */
static int begin(const char *name) {
  char line[sizeof id + 2], *quoted;
  struct Name *one = malloc(sizeof *one);
  int namesakes = 0;
  one->text = strdup(name);
  one->earlier = names;
  for (names = one; one; one = one->earlier) namesakes += !strcmp(one->text, name);
  snprintf(id, sizeof id, namesakes > 1 ? "%s:%s (%d)" : "%s:%s", file, name, namesakes);
  sprintf(line, "\n%s\t", id);
  if (*wanted && !strstr(wanted, line)) return 0;
  failures_before = Unity.TestFailures;
  ignored_before = Unity.TestIgnores;
  is_in_a_test = 1;
  emit("start", quoted = quote(id));
  free(quoted);
  return 1;
}

static void end(void) {
  const char *status = Unity.TestFailures != failures_before ? "failed"
                       : Unity.TestIgnores != ignored_before ? "skipped"
                                                             : "passed";
  char *quoted_id = quote(id), *quoted_file = quote(file);
  char *json = malloc(strlen(quoted_id) + strlen(quoted_file) + 64);
  sprintf(json, "{\"id\":%s,\"file\":%s,\"status\":\"%s\"}", quoted_id, quoted_file, status);
  emit("end", json);
  free(json);
  free(quoted_id);
  free(quoted_file);
  is_in_a_test = 0;
}

void judge_unity_run(UnityTestFunction test, const char *name, const int line) {
  if (!begin(name)) return;
  UnityDefaultTestRun(test, name, line);
  end();
}

#ifdef JUDGE_UNITY_FIXTURE
typedef void Step(void);
void UnityTestRunner(Step *, Step *, Step *, const char *, const char *, const char *, const char *, unsigned);

void judge_unity_run_fixture(Step *set_up, Step *test, Step *tear_down, const char *printed, const char *group,
                             const char *name, const char *path, unsigned line) {
  char whole[1024];
  snprintf(whole, sizeof whole, "%s.%s", group, name);
  if (!begin(whole)) return;
  UnityTestRunner(set_up, test, tear_down, printed, group, name, path, line);
  end();
}
#endif

__attribute__((weak)) void setUp(void) {}
__attribute__((weak)) void tearDown(void) {}
