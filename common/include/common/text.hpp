#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clprog::common {

/// Gives "; did you mean 'NAME'?" for the nearest of `names`, or nothing if there are none.
[[nodiscard]] std::string suggestion(std::string_view wrong, std::span<const std::string> names);

/// The pieces between separators, empty ones too, so there is always at least one.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

[[nodiscard]] std::string_view trim(std::string_view text, std::string_view unwanted = " \t\r\n");

[[nodiscard]] bool is_identifier(std::string_view text);

}  // namespace clprog::common
