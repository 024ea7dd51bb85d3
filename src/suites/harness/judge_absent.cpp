// Stands in for the symbols that the tests need and the work does not define. Each lies in memory
// that cannot be run, read or written, so the first test to touch one is stopped, and told why.
// `ABSENT(X)` applies X to the number and the name of each, and `MARK` begins the reason.
#include <cxxabi.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

// No page is larger.
#define STRIDE 65536
#define TEXT(words) #words
#define TEXT_OF(macro) TEXT(macro)
#define NAME(number, name) name,
#define DEFINE(number, name) __asm__(".globl " name "\n.set " name ", judge_absent + " #number " * " TEXT_OF(STRIDE));

static const char *const NAMES[] = {ABSENT(NAME)};
extern "C" {
char judge_absent[sizeof NAMES / sizeof *NAMES * STRIDE] __attribute__((aligned(STRIDE), used));
}
ABSENT(DEFINE)

static void stop(int, siginfo_t *fault, void *) {
  unsigned long at = (unsigned long)fault->si_addr - (unsigned long)judge_absent;
  // Any other fault happens again on return, with no handler.
  if (at >= sizeof judge_absent) return;
  const char *name = NAMES[at / STRIDE];
  const char *plain = name[0] == '_' ? abi::__cxa_demangle(name, 0, 0, 0) : 0;
  dprintf(2, "\n" MARK "undefined reference to `%s'\n", plain ? plain : name);
  _exit(0);
}

__attribute__((constructor(101))) static void guard() {
  struct sigaction action = {};
  action.sa_sigaction = stop;
  action.sa_flags = SA_SIGINFO | SA_RESETHAND;
  sigaction(SIGSEGV, &action, 0);
  if (mprotect(judge_absent, sizeof judge_absent, PROT_NONE)) _exit(1);
}
