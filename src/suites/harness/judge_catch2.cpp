// Runs Catch2, version 2 or 3, and tells `judge` of each test.
#define CATCH_CONFIG_RUNNER
#ifdef JUDGE_CATCH_HEADER
#include JUDGE_CATCH_HEADER
#else
#include <catch2/catch.hpp>
#endif

#include <cstring>

#include "judge_events.h"

#if CATCH_VERSION_MAJOR >= 3
#ifndef CATCH_AMALGAMATED_HPP_INCLUDED
#include <catch2/reporters/catch_reporters_all.hpp>
#endif
using ListenerBase = Catch::EventListenerBase;
using Handled = void;
#else
using ListenerBase = Catch::TestEventListenerBase;
using Handled = bool;
#endif

namespace {

const int TRIPWIRE_FAILURES = 5;

struct Listener : ListenerBase {
  using ListenerBase::ListenerBase;
  Outcome outcome;
  std::string id, file;

  void testCaseStarting(const Catch::TestCaseInfo &test) override {
    outcome = Outcome();
    id = test.name;
    file = test.lineInfo.file;
    emit("start", quote(id));
  }

  Handled assertionEnded(const Catch::AssertionStats &stats) override {
    const Catch::AssertionResult &result = stats.assertionResult;
    // The test is left unfinished, so that the signal is reported as such.
    if (result.getResultType() == Catch::ResultWas::FatalErrorCondition) own_process = 0;
    if (result.isOk()) return Handled();
    bool has_thrown = result.getResultType() == Catch::ResultWas::ThrewException;
    std::string said = has_thrown ? "" : result.getExpressionInMacro() + "\n";
    if (result.getResultType() == Catch::ResultWas::DidntThrowException) said += "threw nothing\n";
    if (!has_thrown && result.hasExpandedExpression()) said += "was " + result.getExpandedExpression() + "\n";
    for (const Catch::MessageInfo &info : stats.infoMessages) said += info.message + "\n";
    outcome.fail(has_thrown, said, result.getSourceInfo().file, result.getSourceInfo().line);
    return Handled();
  }

  void testCaseEnded(const Catch::TestCaseStats &stats) override {
    if (id.rfind("JudgeTripwire", 0) == 0) {
      if (outcome.failures != TRIPWIRE_FAILURES) emit("tampering", quote("it redefines an assertion macro"));
      return emit("idle", "{}");
    }
    // Its tags may allow a test to fail, or ask for that.
    if (!stats.totals.testCases.failed) outcome.status = "passed";
    else if (!outcome.failures) outcome.fail(false, "it was expected to fail", nullptr, 0);
#if CATCH_VERSION_MAJOR > 3 || (CATCH_VERSION_MAJOR == 3 && CATCH_VERSION_MINOR >= 3)
    if (stats.totals.testCases.skipped) outcome.status = "skipped";
#endif
    emit("end", outcome.json(id, file, ""));
  }
};

#if CATCH_VERSION_MAJOR >= 3
const Catch::TestCaseInfo &info_of(const Catch::TestCaseHandle &test) { return test.getTestCaseInfo(); }
void add_tag(Catch::TestCaseInfo &test, const char *tag) { test.tags.push_back(Catch::Tag(tag)); }
#else
const Catch::TestCaseInfo &info_of(const Catch::TestCase &test) { return test; }
void add_tag(Catch::TestCaseInfo &test, const char *tag) { test.lcaseTags.push_back(tag); }
#endif

// Such a test, tagged [.], runs only when it is asked for.
void leave_out_hidden_tests() {
  for (const auto &test : Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) {
    if (info_of(test).isHidden()) leave_out(info_of(test).name, "its tags hide it");
  }
}

bool is_wanted(const std::string &name) {
  return name.rfind("JudgeTripwire", 0) == 0 || std::strstr(wanted, ('\n' + name + '\t').c_str());
}

// Catch2 would read a name as a pattern, and ignore its case, so the wanted tests are asked for by a tag.
void tag_wanted_tests() {
  for (const auto &test : Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) {
    if (is_wanted(info_of(test).name)) add_tag(const_cast<Catch::TestCaseInfo &>(info_of(test)), "judge-wanted");
  }
}

}  // namespace

CATCH_REGISTER_LISTENER(Listener)

int main() {
  Catch::Session session;
  const char *arguments[] = {"tests", "--order", "decl", "--out", "/dev/null", "[judge-wanted]"};
  tag_wanted_tests();
  if (session.applyCommandLine(*wanted ? 6 : 5, arguments)) return 1;
  session.run();
  leave_out_hidden_tests();
  finish();
}
