#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/formula.hpp"
#include "resolution/sampling.hpp"

namespace clprog::sas::detail {

/// How finely a curve is sampled for its resolution.
struct Fineness {
    double extent = 0;      // the panels resolve the oscillations of a particle of this size; 0 if unknown
    double far_extent = 0;  // at high q they need resolve only this, if they stay narrow beside q itself
    int refinement = 0;     // each step halves them
    int reach = 0;          // for SESANS, each step goes four times further in q
    auto operator<=>(const Fineness&) const = default;
};

/// Part of a resolution function: a density over a range of q.
struct Piece {
    Interval range{};
    std::function<double(double)> density{};  // of the distance from the start of the range
    bool singular = false;                    // it starts like a square root, or the inverse of one
    double frequency = 0;                     // of its oscillations, if it has many
};

/// A curve as polynomials on adjoining panels of q, each through its Gauss nodes. Panels grow geometrically from low q,
/// for power laws, until they reach the width that the oscillations allow. A row holds a weight for each node.
class Panels {
public:
    /// A range from zero begins with one panel of at most `first_width`. Throws InputError if there are too many.
    Panels(Interval range, double first_width, const Fineness& fineness);

    struct Row {
        std::size_t first_panel = 0;
        std::vector<double> weights{};
    };

    /// A row of zeros over the panels that `range` touches.
    [[nodiscard]] Row row_over(Interval range) const;

    /// Adds the weights that integrate the curve against the piece, which lies within the row.
    void integrate(const Piece& piece, Row& row) const;

    /// The row that interpolates the curve at one q.
    [[nodiscard]] Row row_at(double q) const;

    /// The nodes of the panels that the rows use, and the rows as a matrix over those.
    [[nodiscard]] Sampling sampling(std::span<const Row> rows) const;

    /// Throws InputError if a matrix with this many weights is too large.
    static void check_weights(std::size_t count);

private:
    [[nodiscard]] std::size_t panel_of(double q) const;
    void add_point(std::size_t panel, double q, double weight, Row& row) const;

    std::vector<double> edges_;
};

}  // namespace clprog::sas::detail
