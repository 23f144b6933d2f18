#pragma once

#include <random>
#include <span>
#include <vector>

#include "problem/variable.hpp"

namespace clprog::sas::fitting {

using Random = std::mt19937_64;

/// Maps one variable's finite range onto the whole line, by the logit of its place in the range, so that no move can
/// leave it. A range that spans a decade is taken in the logarithm, which straightens the ridges of power laws.
class Coordinate {
public:
    /// `range` is finite, and positive for a logarithmic prior.
    Coordinate(const Variable& variable, Range range);

    struct Mapped {
        double value = 0;
        double log_prior = 0;  ///< the normalised density, for each unit of the coordinate
    };

    [[nodiscard]] Mapped map(double coordinate) const;
    [[nodiscard]] double coordinate(double value) const;

    /// The derivative of the value by the coordinate.
    [[nodiscard]] double slope(double value) const;

    /// The coordinate of a draw from the prior.
    [[nodiscard]] double draw(Random& random) const;

    /// A whole number owns the half step to each side of it, so this reaches further than the given range.
    [[nodiscard]] Range range() const { return range_; }

private:
    [[nodiscard]] double place(double value) const;
    [[nodiscard]] double stretch(double value) const;

    Prior prior_;
    bool whole_;
    Range range_;
    bool logarithmic_;
    double span_;  // of the range, or of its logarithm
    double log_normalisation_;
};

}  // namespace clprog::sas::fitting
