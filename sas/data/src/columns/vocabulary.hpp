// The names that instruments and programs give their columns. Every word and name here is in lower case.
#pragma once

#include "measurement/measurement.hpp"

#include <span>
#include <string_view>

namespace clprog::sas::data {

using Words = std::span<const std::string_view>;

/// Q, Intensity, Qx or Qy for their usual names; DqParallel or DqPerpendicular for those components of q; or Unknown.
Quantity measured_quantity(std::string_view name);

/// Error for Intensity, Dq for Q, and so on.
Quantity uncertainty_of(Quantity quantity);

/// Such as "error", "sigma" and "variance", which do not say what is uncertain.
bool is_uncertainty(std::string_view word);

bool is_resolution(std::string_view word);

/// Such as "fit", "background" and "temperature": a column of that name is neither an error nor a resolution.
bool is_other_column(std::string_view word);

/// The quantity of a whole name, whose words are joined without punctuation.
Quantity exact_quantity(std::string_view name);

/// For a name with words of its own, such as "I(q) sample 3" or "Error in intensity".
Quantity likely_quantity(Words words);

}  // namespace clprog::sas::data
