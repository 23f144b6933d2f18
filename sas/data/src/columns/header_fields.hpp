// The pairs of a key and a value in a header or footer.
#pragma once

#include "text/text.hpp"

namespace clprog::sas::data {

/// Such as `SlitLength=0.03`, `"unit": "1/nm"` or `AXIS_X "TwoTheta"`.
struct HeaderField {
    std::string key;  ///< folded; its words joined, without the unit

    std::string value;  ///< folded
};

/// Semicolons may separate several in a line.
std::vector<HeaderField> header_fields_in(const Line& line);

}  // namespace clprog::sas::data
