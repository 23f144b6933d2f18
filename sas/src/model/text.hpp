#pragma once

#include <span>
#include <string>
#include <string_view>

namespace clprog::sas::detail {

/// Gives "; did you mean 'NAME'?" for the nearest of `names`, or nothing if there are none.
[[nodiscard]] std::string suggestion(std::string_view wrong, std::span<const std::string> names);

[[nodiscard]] std::string join(std::span<const std::string> words, std::string_view separator = ", ");

[[nodiscard]] bool is_identifier(std::string_view text);

}  // namespace clprog::sas::detail
