#pragma once

#include <array>
#include <vector>

#include "plan/plan_inputs.hpp"

// The geometry of a 2D pattern: where the particle points, and what each spin state of the beam sees.
namespace clprog::sas::detail {

using Vector3 = std::array<double, 3>;

/// The vector at `theta` degrees from the beam, turned by `phi` degrees about it.
[[nodiscard]] Vector3 direction(double theta, double phi, double length = 1);

/// A spin channel sees each sld as `nuclear` times itself, plus the moment's transverse part along `axis`.
struct SpinChannel {
    double weight = 1;
    double nuclear = 1;
    Vector3 axis{};
};

/// The channels that have any weight. There is one if nothing is magnetised.
[[nodiscard]] std::vector<SpinChannel> spin_channels(const Subject& subject);

/// Where the view angles point the particle's axes a, b and c.
[[nodiscard]] std::array<Vector3, 3> particle_axes(const Subject& subject);

}  // namespace clprog::sas::detail
