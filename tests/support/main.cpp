#if CLPROG_CATCH_MAJOR >= 3
#include <catch2/catch_session.hpp>
#include <catch2/catch_totals.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
using Listener = Catch::EventListenerBase;
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
using Listener = Catch::TestEventListenerBase;
#endif

namespace {

constexpr int skipped_status = 77;
bool any_skipped = false;
bool any_asserted = false;

struct AssertionWatcher : Listener {
    using Listener::Listener;
    void testRunEnded(const Catch::TestRunStats& stats) override { any_asserted = stats.totals.assertions.total() > 0; }
};

}  // namespace

CATCH_REGISTER_LISTENER(AssertionWatcher)

void note_skipped_test() { any_skipped = true; }

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that would fail the test, as it should
    // Catch2 returns the number of failures, which could be mistaken for the skipped status.
    if (Catch::Session().run(argc, argv) != 0) return 1;
    return any_skipped && !any_asserted ? skipped_status : 0;
}
