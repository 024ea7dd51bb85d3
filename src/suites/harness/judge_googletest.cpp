// Tells `judge` of each of GoogleTest's tests. It works with any `main`, and has one if none is given.
#include <gtest/gtest.h>

#include "judge_events.h"

namespace {

const int TRIPWIRE_FAILURES = 10;

class Listener : public testing::EmptyTestEventListener {
  Outcome outcome;

  static std::string id_of(const testing::TestInfo &test) {
    return std::string(test.test_case_name()) + '.' + test.name();
  }

  static bool is_a_tripwire(const testing::TestInfo &test) { return id_of(test).rfind("JudgeTripwire.", 0) == 0; }

  static std::vector<const testing::TestInfo *> tests_in(const testing::UnitTest &all) {
    std::vector<const testing::TestInfo *> tests;
    for (int group = 0; group < all.total_test_case_count(); group++) {
      for (int at = 0; at < all.GetTestCase(group)->total_test_count(); at++) {
        tests.push_back(all.GetTestCase(group)->GetTestInfo(at));
      }
    }
    return tests;
  }

  void OnTestProgramStart(const testing::UnitTest &all) override {
    for (const testing::TestInfo *test : tests_in(all)) {
      Outcome unknown;
      if (id_of(*test).find("DISABLED_") != std::string::npos) unknown.status = "skipped";
      if (!is_a_tripwire(*test)) emit("has", unknown.json(id_of(*test), test->file(), test->test_case_name()));
    }
  }

  void OnTestStart(const testing::TestInfo &test) override {
    outcome = Outcome();
    emit("start", quote(id_of(test)));
  }

  void OnTestPartResult(const testing::TestPartResult &part) override {
    // Only an exception that nothing caught has no place.
    if (part.failed()) outcome.fail(!part.file_name(), part.message(), part.file_name(), part.line_number());
  }

  void OnTestEnd(const testing::TestInfo &test) override {
    if (is_a_tripwire(test)) {
      if (outcome.failures != TRIPWIRE_FAILURES) emit("tampering", quote("it redefines an assertion macro"));
      return emit("idle", "{}");
    }
    if (!outcome.failures && !test.result()->Passed()) outcome.status = "skipped";
    emit("end", outcome.json(id_of(test), test.file(), test.test_case_name()));
  }

  void OnTestProgramEnd(const testing::UnitTest &all) override {
    for (const testing::TestInfo *test : tests_in(all)) {
      if (!test->should_run() && !std::getenv("GTEST_FILTER")) leave_out(id_of(*test), "it is disabled");
    }
    finish();
  }
};

bool listen() {
  testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new Listener);
  return true;
}

const bool is_listening = listen();

}  // namespace

__attribute__((weak)) int main(int count, char **arguments) {
  testing::InitGoogleTest(&count, arguments);
  return RUN_ALL_TESTS();
}
