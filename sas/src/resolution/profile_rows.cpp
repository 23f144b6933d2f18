#include <algorithm>
#include <cmath>

#include "resolution/beam_profile.hpp"
#include "resolution/curve_rows.hpp"

namespace clprog::sas::detail {
namespace {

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

std::unique_ptr<Rows> profile_rows(const Curve& curve) { return std::make_unique<ProfileRows>(curve); }

}  // namespace clprog::sas::detail
