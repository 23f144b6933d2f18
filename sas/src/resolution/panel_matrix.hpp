#pragma once

#include <map>

#include "resolution/rows.hpp"

namespace clprog::sas::detail {

/// The weights of some rows on every panel that has been asked for. Each panel's are worked out once, and serve
/// whichever sets and samplings use that panel.
class PanelMatrix {
public:
    explicit PanelMatrix(const ResolutionRows& rows);

    /// The leaf for a panel, without the place of its values. It has no rows if none reaches the panel.
    /// `end` is the highest q of the sampling.
    [[nodiscard]] SasLeaf leaf_for(Interval panel, double end);

    /// The sum of a leaf's absolute weights, for each of its rows.
    [[nodiscard]] std::span<const double> masses(const SasLeaf& leaf) const;

    /// Drops all the weights if they take too much memory. Earlier leaves are then invalid.
    void trim();

    /// They begin with the panels' error modes.
    [[nodiscard]] SharedArray<double> weights() const { return weights_; }

    /// The rows in the order of their supports, which is the order in which leaves count them.
    [[nodiscard]] const SharedArray<uint>& row_order() const { return row_order_; }

private:
    const ResolutionRows& rows_;
    SharedArray<uint> row_order_;
    std::vector<Interval> supports_;  // in that order
    std::shared_ptr<std::vector<double>> weights_;
    std::map<std::pair<double, Interval>, SasLeaf> known_;
};

}  // namespace clprog::sas::detail
