#pragma once

#include <clprog/sas/points.hpp>
#include <vector>

#include "resolution/panel.hpp"

namespace clprog::sas::detail {

/// The distribution of the size of one component of q: a density of unit area that is linear on each segment.
class FoldedProfile {
public:
    struct Segment {
        Interval range;
        double at_low, slope;

        [[nodiscard]] double at(double x) const { return at_low + slope * (x - range.low); }
    };

    /// Of |centre + unit * offset|. It has no segments if that is one value, as far as rounding can tell.
    FoldedProfile(const Profile& profile, double centre, double unit);

    /// The same for that one value.
    explicit FoldedProfile(double value) : range_{value, value} {}

    [[nodiscard]] Interval range() const { return range_; }
    [[nodiscard]] bool is_spike() const { return segments_.empty(); }

    /// Those that overlap a range, in rising order.
    [[nodiscard]] std::span<const Segment> segments_in(Interval range) const;

private:
    Interval range_;
    std::vector<Segment> segments_;
};

/// Adds the weights on one panel of the mean of the curve at √(x² + u²), over x along q and u across it.
void add_profiles(const FoldedProfile& along, const FoldedProfile& across, const Panel& panel, Panel::Weights& weights);

}  // namespace clprog::sas::detail
