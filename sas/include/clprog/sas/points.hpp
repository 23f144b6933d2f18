#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

namespace clprog::sas {

/// A measured resolution function. It is linear between its rows and 0 outside them, and its area does not matter.
struct Profile {
    std::vector<double> offset{};  ///< at least two, rising
    std::vector<double> weight{};

    bool operator==(const Profile&) const = default;
};

/// What the transmission measurement counted, by which the data were divided.
enum class Transmission {
    Direct,  ///< only the unscattered beam
    Total,   ///< the small-angle scattering too
};

/// A slab that is thick enough for the beam to be scattered more than once. The model must be on an absolute scale.
struct MultipleScattering {
    double sample_thickness = 0;  ///< in cm
    double wavelength = 0;        ///< in Å
    Transmission transmission = Transmission::Direct;
};

/// Points of a 1D curve, in 1/Å and in any order. Each point may have `dq` or a slit, but not both.
/// A resolution list is empty, or has one value for all points, or one for each.
struct Curve {
    std::vector<double> q{};
    std::vector<double> dq{};           ///< pinhole resolution, one standard deviation
    std::vector<double> slit_length{};  ///< reach of the slit across q
    std::vector<double> slit_width{};   ///< half-width of the slit along q
    /// Along q, in place of the pinhole or the slit's width. Its offsets are in 1/Å or, if there is `dq`, in units of
    /// it.
    std::vector<Profile> resolution_profile{};
    std::vector<Profile> length_profile{};  ///< across q, in 1/Å, in place of the slit's length
    std::optional<MultipleScattering> multiple_scattering{};
};

/// Pixels of a 2D pattern, in 1/Å: any list, so masked pixels are simply left out.
struct Pattern {
    std::vector<double> qx{};
    std::vector<double> qy{};
    std::vector<double> dq_parallel{};       ///< one standard deviation along q: empty, one value, or one for each
    std::vector<double> dq_perpendicular{};  ///< the same across q
};

/// Points of a SESANS measurement. The result is in 1/(Å² cm), and has no background.
struct SpinEcho {
    std::vector<double> length{};            ///< spin-echo lengths in Å
    std::vector<double> wavelength{};        ///< in Å: one value, or one for each length
    double acceptance = 1.5707963267948966;  ///< half-angle of the detector, in radians
};

/// Where a model is evaluated, and with what resolution.
using Points = std::variant<Curve, Pattern, SpinEcho>;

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

/// A member of the points, under the name that batch lines, problem files, Python and the command line give it.
struct PointField {
    enum class Role { Coordinate, Resolution, Sample };

    std::string_view name;
    Role role;
    std::variant<std::vector<double> Curve::*, std::vector<Profile> Curve::*, double MultipleScattering::*,
                 Transmission MultipleScattering::*, std::vector<double> Pattern::*, std::vector<double> SpinEcho::*,
                 double SpinEcho::*>
        member;
    /// The member that overrides it, if any, and the help for that option.
    std::variant<std::monostate, std::optional<double> ResolutionOverride::*,
                 std::optional<Profile> ResolutionOverride::*, std::optional<Transmission> ResolutionOverride::*>
        option{};
    std::string_view help{};
    std::string_view excludes{};  ///< the name of an option that cannot be given with this one
};

/// The one description of points. Every reader and writer of points is driven by it, through point_values.hpp.
inline constexpr auto point_fields = [] {
    using enum PointField::Role;
    using Option = ResolutionOverride;
    return std::to_array<PointField>({
        {"q", Coordinate, &Curve::q},
        {"dq", Resolution, &Curve::dq, &Option::dq, "Pinhole: one standard deviation, in 1/A"},
        {"slit_length", Resolution, &Curve::slit_length, &Option::slit_length, "Slit: half-length across q, in 1/A",
         "dq"},
        {"slit_width", Resolution, &Curve::slit_width, &Option::slit_width, "Slit: half-width along q, in 1/A", "dq"},
        {"resolution_profile", Resolution, &Curve::resolution_profile, &Option::resolution_profile,
         "Offsets along q and their weights; in 1/A, or in units of --dq or --dq-over-q", "slit_width"},
        {"length_profile", Resolution, &Curve::length_profile, &Option::length_profile,
         "Offsets across q, in 1/A, and their weights", "slit_length"},
        {"sample_thickness", Sample, &MultipleScattering::sample_thickness, &Option::sample_thickness,
         "In cm: adds multiple scattering, and needs --wavelength"},
        {"wavelength", Sample, &MultipleScattering::wavelength, &Option::wavelength,
         "For SESANS or multiple scattering, in A"},
        {"transmission", Sample, &MultipleScattering::transmission, &Option::transmission,
         "What the transmission measurement counted (direct)"},

        {"qx", Coordinate, &Pattern::qx},
        {"qy", Coordinate, &Pattern::qy},
        {"dq_parallel", Resolution, &Pattern::dq_parallel},
        {"dq_perpendicular", Resolution, &Pattern::dq_perpendicular},

        {"spin_echo_length", Coordinate, &SpinEcho::length},
        {"wavelength", Sample, &SpinEcho::wavelength},
        {"acceptance", Resolution, &SpinEcho::acceptance, &Option::acceptance, "SESANS: half-angle, in radians"},
    });
}();

}  // namespace clprog::sas
