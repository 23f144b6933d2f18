// Labels as plotting programs keep them.
#pragma once

#include <string>
#include <string_view>

namespace clprog::sas::data {

/// The text without the markup of Origin, LaTeX, Igor, Grace, gnuplot, ROOT or HTML. A superscript comes to follow `^`
/// and a subscript `_`, so "nm\+(-1)", "$nm^{-1}$" and "nm\S-1\M" all become "nm^-1".
std::string without_markup(std::string_view text);

}  // namespace clprog::sas::data
