// What the heading of a column means.
#pragma once

#include "columns/arithmetic.hpp"
#include "measurement/measurement.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace clprog::sas::data {

struct Label {
    std::string text{};
    Quantity quantity = Quantity::Unknown;
    std::string unit{};
    Arithmetic arithmetic{};
    int priority = 0;         ///< among columns of one quantity, the highest is read: "I_data", then "I", then "I_fit"
    bool is_exact = false;    ///< false if only some of its words are known, as in "I_fit"
    bool is_assumed = false;  ///< the quantity comes from the column's place or values, and not from its name
    bool is_generic = false;  ///< an Error that does not say of what, such as "sigma"
    bool is_ruled_out = false;  ///< Unknown, but surely no error or resolution, such as "temperature"

    /// Error or Dq, for an Unknown column that holds it in a form that is not understood, such as "2*sigma".
    Quantity obscured = Quantity::Unknown;
};

using Labels = std::vector<Label>;

/// The place of the first label of this quantity, or the number of labels.
std::size_t index_of(const Labels& labels, Quantity quantity);

bool has(const Labels& labels, Quantity quantity);
bool is_pattern(const Labels& labels);

/// Whether they name the intensity, and q or both Qx and Qy.
bool is_complete(const Labels& labels);

std::size_t count_exact(const Labels& labels);

Label read_label(std::string_view text);

/// The headings in a line, split at `separator`. Brackets hold together, and a unit stays with its name.
std::vector<std::string> split_labels(std::string_view line, std::string_view separator);

}  // namespace clprog::sas::data
