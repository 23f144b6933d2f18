#include "io/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace clsas {

void replace_file(const std::string& file, std::string_view bytes) {
    // Renaming would put a plain file in the place of a device or a pipe.
    if (std::error_code ignored; std::filesystem::is_other(file, ignored)) {
        throw std::runtime_error(fmt::format("cannot write {}: it is not a plain file", file));
    }
    const std::string draft = fmt::format("{}.{}.part", file, getpid());
    std::ofstream stream(draft, std::ios::binary);
    stream << bytes;
    stream.close();
    std::error_code error;
    if (stream) {
        std::filesystem::rename(draft, file, error);
    } else {
        error.assign(errno, std::generic_category());
    }
    if (stream && !error) return;
    std::remove(draft.c_str());
    throw std::system_error(error, "cannot write " + file);
}

std::string numbered_name(const std::string& file, std::size_t index, std::size_t count) {
    if (count == 1) return file;
    const std::string extension = std::filesystem::path(file).extension().string();
    return fmt::format("{}-{:0{}}{}", file.substr(0, file.size() - extension.size()), index + 1,
                       std::to_string(count).size(), extension);
}

}  // namespace clsas
