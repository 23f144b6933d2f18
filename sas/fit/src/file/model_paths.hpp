#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clprog::sas::fitting {

/// A model expression in which the path of each model file is taken from `folder`.
[[nodiscard]] inline std::string with_paths_from(const std::filesystem::path& folder, std::string_view expression) {
    std::string result;
    for (std::size_t start = 0; start < expression.size();) {
        const std::size_t end = std::min(expression.find_first_of("@*+", start), expression.size());
        const std::size_t first = std::min(expression.find_first_not_of(" \t", start), end);
        std::string_view name = expression.substr(first, end - first);
        name = name.substr(0, name.find_last_not_of(" \t") + 1);
        result += name.ends_with(".toml") ? (folder / name).lexically_normal().string() : std::string(name);
        result += expression.substr(end, 1);
        start = end + 1;
    }
    return result;
}

}  // namespace clprog::sas::fitting
