#if CLPROG_CATCH_MAJOR >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <iostream>

namespace {

constexpr int skipped_status = 77;
int skipped_cases = 0;

}  // namespace

void note_skipped_test() { ++skipped_cases; }

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that would fail the test, as it should
    // Catch2 returns the number of failures, which could be mistaken for the skipped status.
    if (Catch::Session().run(argc, argv) != 0) return 1;
    if (skipped_cases == 0) return 0;
    std::cout << "Skipped cases: " << skipped_cases << ", for the reasons above. No other case failed.\n";
    return skipped_status;
}
