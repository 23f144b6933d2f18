#pragma once

#include <optional>
#include <variant>
#include <vector>

namespace clprog::sas {

/// A measured resolution function. It is linear between its rows and 0 outside them, and its area does not matter.
struct Profile {
    std::vector<double> offset{};  ///< at least two, rising
    std::vector<double> weight{};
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

}  // namespace clprog::sas
