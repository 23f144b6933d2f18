// The unit within a column's heading.
#pragma once

#include <string>
#include <string_view>

namespace clprog::sas::data {

/// Cuts the unit off a folded heading, and returns it: "q (1/nm)", "q / nm-1", "q_nm^-1", "q*nm" and "I [counts]" have
/// one. "err(I)" and "I(err)" have none.
std::string take_unit(std::string& heading);

/// Whether the text has the form of a reciprocal unit, known or not, as "1/bohr" has and "1/sigma" has not.
bool is_reciprocal_unit(std::string_view text);

/// 1 for an opening bracket, -1 for a closing one, or else 0.
constexpr int bracket_step(char c) { return c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0; }

}  // namespace clprog::sas::data
