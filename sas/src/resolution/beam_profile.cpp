#include "resolution/beam_profile.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "quadrature/gauss.hpp"

namespace clprog::sas::detail {
namespace {

using Segment = FoldedProfile::Segment;

// A profile with more kinks than this under one edge of a panel is finely tabulated. Its kinks are then slight, and the
// integral is cut only at its jumps.
constexpr std::size_t most_kinks = 8;

// The other side of a right triangle, or 0.
double leg(double hypotenuse, double side) {
    return std::sqrt(std::max((hypotenuse - side) * (hypotenuse + side), 0.0));
}

// Calls `use(x, weight)` for the nodes of a Gauss rule on part of a range, over all of which 16 would do.
template <class Use>
void integrate(Interval part, double whole_length, Use use) {
    static const std::array rules{legendre_rule(4), legendre_rule(8), legendre_rule(16)};
    const double share = part.length() / whole_length;
    for (const auto& [x, weight] : rules[share < 0.1 ? 0 : share < 0.4 ? 1 : 2]) {
        use(part.low + part.length() * (1 + x) / 2, weight * part.length());
    }
}

Interval common(Interval a, Interval b) { return {std::max(a.low, b.low), std::min(a.high, b.high)}; }

// The mean over one component, with the other fixed.
void add_line(double fixed, double factor, const FoldedProfile& profile, const Panel& panel, Panel::Weights& weights) {
    const Interval reached{leg(panel.range().low, fixed), leg(panel.range().high, fixed)};
    for (const Segment& segment : profile.segments_in(reached)) {
        integrate(common(segment.range, reached), reached.length(), [&](double x, double weight) {
            panel.add_point(std::sqrt(fixed * fixed + x * x), factor * weight * segment.at(x), weights);
        });
    }
}

// The x within a range at which an edge of the panel crosses a jump or a marked kink of the profile across q.
void add_crossings(Interval range, double edge, const FoldedProfile& across, std::vector<double>& crossings) {
    const auto segments = across.segments_in({leg(edge, range.high), leg(edge, range.low)});
    for (std::size_t k = 0; k < segments.size(); ++k) {
        const Segment& segment = segments[k];
        const double end = segment.at(segment.range.high);
        const bool is_marked = segments.size() <= most_kinks || k + 1 == segments.size() ||
                               std::abs(segments[k + 1].at_low - end) > 1e-3 * end;
        if (is_marked) crossings.push_back(leg(edge, segment.range.high));
        if (k == 0) crossings.push_back(leg(edge, segment.range.low));
    }
}

// The mean across q is a smooth function of √(range.high - x), between the crossings. So each part of the range takes
// one panel in that root, however many rows the profile along q has there.
void add_strip(Interval range, const FoldedProfile& along, const FoldedProfile& across, const Panel& panel,
               Panel::Weights& weights) {
    const double top = range.high;
    range = common(range, along.range());
    range = common(range, {leg(panel.range().low, across.range().high), leg(panel.range().high, across.range().low)});
    if (!(range.length() > 0)) return;
    std::vector<double> cuts{range.low, range.high};
    for (int k = 0; std::ldexp(panel.range().length(), 2 * k - 1) < top - range.low; ++k) {
        cuts.push_back(top - std::ldexp(panel.range().length(), 2 * k - 1));
    }
    for (const double edge : {panel.range().low, panel.range().high}) add_crossings(range, edge, across, cuts);
    std::erase_if(cuts, [&](double x) { return x < range.low || x > range.high; });
    std::ranges::sort(cuts);

    const auto roots_of = [top](Interval part) {
        return Interval{std::sqrt(top - part.high), std::sqrt(top - part.low)};
    };
    for (std::size_t k = 1; k < cuts.size(); ++k) {
        const Interval part{cuts[k - 1], cuts[k]};
        const Panel roots(roots_of(part));
        if (!(roots.range().length() > 0)) continue;
        Panel::Weights of_roots{};
        for (const Segment& segment : along.segments_in(part)) {
            integrate(roots_of(common(segment.range, part)), roots.range().length(), [&](double root, double weight) {
                roots.add_point(root, 2 * root * weight * segment.at(top - root * root), of_roots);
            });
        }
        for (std::size_t node = 0; node < SAS_BLOCK; ++node) {
            add_line(top - std::pow(roots.node(node), 2), of_roots[node], across, panel, weights);
        }
    }
}

}  // namespace

FoldedProfile::FoldedProfile(const Profile& profile, double centre, double unit) {
    std::vector<double> rows(profile.offset.size());
    std::ranges::transform(profile.offset, rows.begin(), [=](double offset) { return centre + unit * offset; });
    range_.low = range_.high = std::abs(rows.front());
    if (rows.back() - rows.front() <= 1e-9 * range_.high) return;

    std::vector<double> knots{0};
    for (const double row : rows) knots.push_back(std::abs(row));
    std::ranges::sort(knots);
    double area = 0;
    for (std::size_t k = 1; k < knots.size(); ++k) {
        Segment segment{{knots[k - 1], knots[k]}, 0, 0};
        const double middle = (segment.range.low + segment.range.high) / 2;
        for (const double sign : {1.0, -1.0}) {
            const auto next = static_cast<std::size_t>(std::ranges::upper_bound(rows, sign * middle) - rows.begin());
            if (next == 0 || next == rows.size()) continue;
            const double slope = (profile.weight[next] - profile.weight[next - 1]) / (rows[next] - rows[next - 1]);
            segment.at_low += profile.weight[next - 1] + slope * (sign * segment.range.low - rows[next - 1]);
            segment.slope += sign * slope;
        }
        const double own = segment.at(middle) * segment.range.length();
        if (own > 0) segments_.push_back(segment);
        area += own;
    }
    for (Segment& segment : segments_) segment = {segment.range, segment.at_low / area, segment.slope / area};
    if (!segments_.empty()) range_ = {segments_.front().range.low, segments_.back().range.high};
}

std::span<const Segment> FoldedProfile::segments_in(Interval range) const {
    if (!(range.length() > 0)) return {};
    const auto first =
        std::ranges::partition_point(segments_, [&](const Segment& s) { return s.range.high <= range.low; });
    return {first,
            std::partition_point(first, segments_.end(), [&](const Segment& s) { return s.range.low < range.high; })};
}

void add_profiles(const FoldedProfile& along, const FoldedProfile& across, const Panel& panel,
                  Panel::Weights& weights) {
    if (along.is_spike() && across.is_spike()) {
        panel.add_point(std::hypot(along.range().low, across.range().low), 1, weights);
    } else if (along.is_spike()) {
        add_line(along.range().low, 1, across, panel, weights);
    } else if (across.is_spike()) {
        add_line(across.range().low, 1, along, panel, weights);
    } else {
        add_strip(panel.range(), along, across, panel, weights);
        add_strip({0, panel.range().low}, along, across, panel, weights);
    }
}

}  // namespace clprog::sas::detail
