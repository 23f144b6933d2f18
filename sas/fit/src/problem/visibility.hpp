#pragma once

#include <clprog/sas/selection.hpp>

namespace clprog::sas::fitting {

/// What a data set can see, which is where it makes sense to look.
struct Visibility {
    Range lengths{};            ///< in Å: those that could have shaped the curve
    double largest_length = 0;  ///< beyond this, a larger particle gives much the same curve
    Range q{};
    double intensity = 0;  ///< the greatest
};

/// `data` has at least one point.
[[nodiscard]] Visibility visibility(const DataSet& data);

}  // namespace clprog::sas::fitting
