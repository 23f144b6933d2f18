#pragma once

#include <clprog/sas/selection.hpp>

namespace clprog::sas::fitting {

/// The lengths, wavenumbers and intensities that a data set is sensitive to. They tell a search where to look.
struct DataScales {
    Range lengths{};            ///< the sizes that could explain the curve, in Å
    double largest_length = 0;  ///< all sizes above this one give nearly the same curve
    Range q{};
    double intensity = 0;  ///< the highest
};

/// `data` has at least one point.
[[nodiscard]] DataScales data_scales(const DataSet& data);

}  // namespace clprog::sas::fitting
