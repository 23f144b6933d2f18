#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace clprog::detail {

/// Text stored in files under a key, safely shared between threads and processes.
/// Nothing here fails: a damaged entry or an unwritable folder is a miss.
class DiskCache {
public:
    static constexpr std::uintmax_t default_capacity = std::uintmax_t{1} << 30;

    /// With an empty `folder` nothing is stored. Beyond `capacity` bytes the least recently used entries go.
    explicit DiskCache(std::filesystem::path folder, std::uintmax_t capacity = default_capacity)
        : folder_(std::move(folder)), capacity_(capacity) {}

    /// The folder `name` within CLPROG_CACHE_DIR, or else within `clprog` in the user's cache folder.
    static std::filesystem::path default_folder(std::string_view name);

    [[nodiscard]] std::optional<std::string> load(std::string_view key) const;
    /// Returns whether it could.
    bool store(std::string_view key, std::string_view value) const;

private:
    [[nodiscard]] std::filesystem::path path_for(std::string_view key) const;
    void trim() const;

    std::filesystem::path folder_;
    std::uintmax_t capacity_;
};

}  // namespace clprog::detail
