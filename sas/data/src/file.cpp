#include "file.hpp"

#include "limits.hpp"
#include "text/text.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace clprog::sas::data {

void check_file_size(std::uintmax_t bytes) {
    if (bytes > max_file_bytes) fail("the file is larger than the limit of ", max_file_bytes >> 20U, " MiB");
}

// Reads to the end rather than by size, so that pipes work.
std::string read_bytes(const std::filesystem::path& path) {
    std::error_code no_size;
    if (const auto size = std::filesystem::file_size(path, no_size); !no_size) check_file_size(size);
    const auto close = [](std::FILE* stream) { std::fclose(stream); };
    const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
    if (!file) fail("cannot be opened: ", std::generic_category().message(errno));

    std::string bytes;
    std::array<char, 65536> block{};
    while (std::feof(file.get()) == 0) {
        bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
        if (std::ferror(file.get()) != 0) fail("cannot be read: ", std::generic_category().message(errno));
        check_file_size(bytes.size());
    }
    return bytes;
}

}  // namespace clprog::sas::data
