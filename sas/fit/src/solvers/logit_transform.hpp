#pragma once

#include <random>
#include <span>
#include <vector>

#include "problem/variable.hpp"

namespace clprog::sas::fitting {

using Random = std::mt19937_64;

/// Maps a variable's finite range onto the whole real line, so that no move of the sampler can leave the range. The
/// coordinate on that line is the logit of the value's fraction of the range. If the range spans a factor of 10, the
/// fraction is taken on a logarithmic scale, which straightens the valleys that power laws make.
class LogitTransform {
public:
    /// `range` is finite, and positive for a logarithmic prior.
    LogitTransform(const Variable& variable, Range range);

    struct Mapped {
        double value = 0;
        double log_prior = 0;  ///< of the normalised prior density in the coordinate, with the Jacobian
    };

    [[nodiscard]] Mapped map(double coordinate) const;
    [[nodiscard]] double coordinate(double value) const;

    /// The derivative of the value by the coordinate.
    [[nodiscard]] double slope(double value) const;

    /// The coordinate of a draw from the prior.
    [[nodiscard]] double draw(Random& random) const;

    /// For an integer this is wider than the given range by 1/2 at each end, since values are rounded.
    [[nodiscard]] Range range() const { return range_; }

private:
    [[nodiscard]] double fraction_of_range(double value) const;
    [[nodiscard]] double value_per_fraction(double value) const;

    Prior prior_;
    bool is_integer_;
    Range range_;
    bool logarithmic_;
    double span_;  // of the range, or of its logarithm
    double log_normalisation_;
};

}  // namespace clprog::sas::fitting
