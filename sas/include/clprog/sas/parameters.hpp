#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace clprog::sas {

/// A distribution of your own, given as the value of `NAME_pd`. Weights need not sum to 1.
/// For a size the values are sizes; for an angle they are offsets in degrees.
struct WeightTable {
    std::vector<double> values;
    std::vector<double> weights;
};

/// A number; a word, for `NAME_pd_type` or a parameter with choices; or a table, for `NAME_pd`.
using Value = std::variant<double, std::string, WeightTable>;

/// Values by sasmodels' names, such as `{{"radius", 50.0}, {"radius_pd", 0.1}}`. What is left out takes its default.
using Parameters = std::map<std::string, Value, std::less<>>;

/// The words that `NAME_pd_type` takes, the default first.
[[nodiscard]] const std::vector<std::string>& distribution_names();

}  // namespace clprog::sas
