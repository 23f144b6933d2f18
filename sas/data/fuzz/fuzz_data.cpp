// The libFuzzer target. Formats are told apart by content, so one target reaches every text and XML reader.
#include "contract.hpp"

#include <cstdint>
#include <cstdio>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string fault = broken_promise({reinterpret_cast<const char*>(data), size});
    if (!fault.empty()) {
        std::fprintf(stderr, "broken promise: %s\n", fault.c_str());
        std::abort();
    }
    return 0;
}
