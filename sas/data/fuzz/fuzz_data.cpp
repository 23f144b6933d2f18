// The libFuzzer target. Formats are told apart by content, so one target reaches every text and XML reader.
#include "contract.hpp"

#include <cstdint>
#include <cstdio>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    // An input that starts with "=" gives the list of columns in the rest of its first line.
    const std::size_t end = bytes.starts_with('=') ? std::min(bytes.find('\n'), size) : 0;
    const std::string columns(end > 0 ? bytes.substr(1, end - 1) : "");
    const std::string fault = contract_violation(bytes.substr(end), {.columns = columns});
    if (!fault.empty()) {
        std::fprintf(stderr, "contract violated: %s\n", fault.c_str());
        std::abort();
    }
    return 0;
}
