#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clprog::detail {

inline std::string in_quotes(std::string_view text) { return '"' + std::string(text) + '"'; }

/// "1 element", "3 elements".
inline std::string counted(std::size_t count, const char* noun) {
    return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

/// "64 x 4".
inline std::string extent_text(const std::array<std::size_t, 3>& extent, std::size_t dimensions) {
    std::string text = std::to_string(extent[0]);
    for (std::size_t axis = 1; axis < dimensions; ++axis) text.append(" x ").append(std::to_string(extent[axis]));
    return text;
}

inline std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blank(" \t\r\n\0", 5);
    text.remove_prefix(std::min(text.find_first_not_of(blank), text.size()));
    return text.substr(0, text.find_last_not_of(blank) + 1);
}

/// The trimmed, non-empty parts.
inline std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find(separator), text.size());
        if (const auto part = trimmed(text.substr(0, end)); !part.empty()) parts.emplace_back(part);
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return parts;
}

inline std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ") {
    std::string text;
    for (const std::string& part : parts) text.append(&part == parts.data() ? "" : separator).append(part);
    return text;
}

}  // namespace clprog::detail
