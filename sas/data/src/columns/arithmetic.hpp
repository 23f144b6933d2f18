// Arithmetic in the name of a column. Names here are in lower case, and have lost their unit.
#pragma once

#include "columns/vocabulary.hpp"

#include <string>
#include <string_view>

namespace clprog::sas::data {

/// How a column of errors or widths is written. The standard deviation is factor * value^(1 / exponent), times I or q
/// if the column is relative.
struct Arithmetic {
    double factor = 1;  ///< for a percentage, or a width at half maximum
    int exponent = 1;   ///< 2 for a variance
    bool is_relative = false;

    bool operator==(const Arithmetic&) const = default;
};

/// Rewrites the name of a power or a ratio of an error or width, such as "sigma^2", "1/sigma^2", "dq/q" and
/// "error (%)", as that of the error or width itself. Any other name stays.
Arithmetic take_arithmetic(std::string& name);

/// Whether the name is a formula, such as "1/I", "I*q^2" or "2 sigma". "I/I0" and "I/c" are none, since they only
/// normalise the intensity.
bool is_formula(std::string_view name);

/// Such as "log10(q)", "lnI" and "sqrt(I)".
bool is_function_call(Words words);

}  // namespace clprog::sas::data
