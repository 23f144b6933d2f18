#pragma once

#include <clprog/sas/data.hpp>
#include <limits>
#include <optional>
#include <vector>

namespace clprog::sas {

/// The numbers from `low` to `high`, ends included. By default, all of them.
struct Range {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();

    [[nodiscard]] bool contains(double value) const { return value >= low && value <= high; }
    bool operator==(const Range&) const = default;
};

/// A wedge of a pattern, together with the opposite one. Both numbers are in degrees.
struct Sector {
    double angle = 0;  ///< of its middle, from qx towards qy
    double half_width = 0;
};

struct Box {
    Range qx{};
    Range qy{};
};

/// Which points of a data set count. By default, all of them.
struct Selection {
    Range q_range{};               ///< of |q|, or of the spin-echo length
    std::vector<Range> exclude{};  ///< ranges within it to leave out, such as a Bragg peak
    /// If there are sectors or boxes, a pixel counts only if it lies in one of them.
    std::vector<Sector> sectors{};
    std::vector<Box> boxes{};
    std::vector<Box> exclude_boxes{};
};

/// The selected points, in their order; there may be none. Throws InputError for a sector or box on a curve.
[[nodiscard]] DataSet select(const DataSet& data, const Selection& selection);

/// A resolution to use in place of the one that a file gives, and the rest of the experiment. Lengths are in Å, and
/// widths in 1/Å.
struct ResolutionOverride {
    bool none = false;
    std::optional<double> dq{};
    std::optional<double> dq_over_q{};
    std::optional<double> slit_length{};
    std::optional<double> slit_width{};
    std::optional<double> wavelength{};  ///< of SESANS, or for multiple scattering
    std::optional<double> acceptance{};  ///< of SESANS, in radians
    /// In 1/Å; or in units of `dq`, of `dq_over_q` times q, or with `profile_in_dq` of the file's own dq.
    std::optional<Profile> resolution_profile{};
    bool profile_in_dq = false;
    std::optional<Profile> length_profile{};
    std::optional<double> sample_thickness{};  ///< in cm; it switches multiple scattering on
    std::optional<Transmission> transmission{};
};

/// Throws InputError for choices that exclude one another, or do not apply to this kind of points.
void override_resolution(Points& points, const ResolutionOverride& resolution);

}  // namespace clprog::sas
