// What the heading of a column means.
#pragma once

#include "measurement.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace clprog::sas::data {

struct Label {
    std::string text{};
    Quantity quantity = Quantity::Unknown;
    std::string unit{};
    double scale = 1;         ///< turns a full width at half maximum into a standard deviation
    bool is_exact = false;    ///< false if only some of its words are known, as in "I_fit"
    bool is_assumed = false;  ///< the quantity comes from the column's place, and not from its name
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

/// The headings in a line, if `separator` parts them. Brackets hold together, and a unit stays with its name.
std::vector<std::string> split_labels(std::string_view line, std::string_view separator);

}  // namespace clprog::sas::data
