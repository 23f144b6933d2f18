// Measured resolution profiles, along q or across it.
#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <cmath>

#include "limits.hpp"
#include "resolution/beam_profile.hpp"
#include "resolution/checked_points.hpp"
#include "resolution/curve_rows.hpp"
#include "resolution/kinds.hpp"

namespace clprog::sas::detail {
namespace {

void check_profile(const std::string& name, const Profile& profile) {
    const auto& [offset, weight] = profile;
    if (offset.size() != weight.size()) {
        throw InputError(fmt::format("{} has {} offsets but {} weights", name, offset.size(), weight.size()));
    }
    if (offset.size() < 2 || offset.size() > limits::profile_rows) {
        throw InputError(
            fmt::format("{} has {} rows, but needs from 2 to {}", name, offset.size(), limits::profile_rows));
    }
    check_values(name + ".offset", offset, true);
    check_values(name + ".weight", weight);
    if (const auto fall = std::ranges::adjacent_find(offset, std::greater_equal()); fall != offset.end()) {
        throw InputError(fmt::format("the offsets of {} must rise, but {} is followed by {}", name, fall[0], fall[1]));
    }
    if (std::ranges::max(weight) == 0) throw InputError(name + " has no positive weight");
}

// `side` is that of the slit, whose place the profiles take.
void check_profiles(const std::string& name, const std::vector<Profile>& profiles, std::size_t count,
                    const char* side_name, const std::vector<double>& side) {
    if (profiles.empty()) return;
    if (profiles.size() != 1 && profiles.size() != count) {
        throw InputError(fmt::format("{} has {} profiles for {} points", name, profiles.size(), count));
    }
    if (std::ranges::any_of(side, [](double value) { return value > 0; })) {
        throw InputError(fmt::format("{} takes the place of {}; give one or the other", name, side_name));
    }
    for (std::size_t k = 0; k < profiles.size(); ++k) {
        check_profile(profiles.size() > 1 ? fmt::format("{}[{}]", name, k) : name, profiles[k]);
    }
}

// A pinhole or a side of a slit may go with a profile in the other direction, and then becomes one too.
const Profile& pinhole_profile() {
    static const Profile profile = [] {
        constexpr int steps = 220;
        Profile gaussian;
        for (int k = 0; k <= steps; ++k) {
            const double t = gaussian.offset.emplace_back(pinhole_range.low + pinhole_range.length() * k / steps);
            gaussian.weight.push_back(std::exp(-t * t / 2));
        }
        return gaussian;
    }();
    return profile;
}

const Profile& flat_profile() {
    static const Profile profile{{-1, 1}, {1, 1}};
    return profile;
}

class ProfileRows final : public CurveRows {
public:
    explicit ProfileRows(const Curve& curve)
        : CurveRows(curve), has_dq_(std::ranges::any_of(curve.dq, [](double dq) { return dq > 0; })) {
        const bool is_shared = curve.length_profile.size() == 1;
        for (std::size_t row = 0; row < (is_shared ? 1 : curve.q.size()); ++row) across_.push_back(fold_across(row));
    }

    [[nodiscard]] Interval support(std::size_t row) const override {
        const Interval x = along(row).range();
        const Interval u = across(row, x).range();
        return {std::hypot(x.low, u.low), std::hypot(x.high, u.high)};
    }

    void add(std::size_t row, const Panel& panel, double /*end*/, Panel::Weights& weights) const override {
        const FoldedProfile x = along(row);
        add_profiles(x, across(row, x.range()), panel, weights);
    }

private:
    [[nodiscard]] FoldedProfile along(std::size_t row) const {
        const std::vector<Profile>& profiles = curve().resolution_profile;
        const double q = curve().q[row];
        if (!profiles.empty()) return {profiles[profiles.size() > 1 ? row : 0], q, has_dq_ ? curve().dq[row] : 1};
        if (curve().dq.empty()) return FoldedProfile(q);
        return curve().dq[row] > 0 ? FoldedProfile(pinhole_profile(), q, curve().dq[row])
                                   : FoldedProfile(flat_profile(), q, curve().slit_width[row]);
    }

    [[nodiscard]] FoldedProfile fold_across(std::size_t row) const {
        return curve().length_profile.empty()
                   ? FoldedProfile(flat_profile(), 0, curve().slit_length.empty() ? 0 : curve().slit_length[row])
                   : FoldedProfile(curve().length_profile[row], 0, 1);
    }

    // A length that is small beside q moves it by less than rounding does.
    [[nodiscard]] const FoldedProfile& across(std::size_t row, Interval along) const {
        static const FoldedProfile none(0);
        const FoldedProfile& given = across_[across_.size() > 1 ? row : 0];
        return given.range().high > 3e-5 * along.low ? given : none;
    }

    bool has_dq_;
    std::vector<FoldedProfile> across_;  // one for all rows, or one for each
};

}  // namespace

std::unique_ptr<ResolutionRows> profile_rows(const Curve& curve) {
    if (curve.resolution_profile.empty() && curve.length_profile.empty()) return nullptr;
    check_profiles("resolution_profile", curve.resolution_profile, curve.q.size(), "slit_width", curve.slit_width);
    check_profiles("length_profile", curve.length_profile, curve.q.size(), "slit_length", curve.slit_length);
    return std::make_unique<ProfileRows>(curve);
}

}  // namespace clprog::sas::detail
