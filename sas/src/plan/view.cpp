#include "plan/view.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clprog::sas::detail {

constexpr double radian = std::numbers::pi / 180;

Vector3 direction(double theta, double phi, double length) {
    const double across = length * std::sin(theta * radian);
    return {across * std::cos(phi * radian), across * std::sin(phi * radian), length * std::cos(theta * radian)};
}

std::vector<SpinChannel> spin_channels(const Subject& subject) {
    if (!subject.set.is_magnetised()) return {SpinChannel{}};
    const std::size_t first = *subject.expression.polarisation();
    const double in = subject.set[first];
    const double out = subject.set[first + 1];
    const double theta = subject.set[first + 2];
    const double phi = subject.set[first + 3];
    const double norm = std::max(out, 1 - out);
    const double flipped = (in * (1 - out) + (1 - in) * out) / norm;
    std::vector<SpinChannel> channels{{(1 - in) * (1 - out) / norm, 1, direction(theta, phi, -1)},
                                      {in * out / norm, 1, direction(theta, phi)},
                                      {flipped, 0, direction(90, phi + 90)},
                                      {flipped, 0, direction(theta - 90, phi)}};
    std::erase_if(channels, [](const SpinChannel& channel) { return channel.weight == 0; });
    return channels;
}

std::array<Vector3, 3> particle_axes(const Subject& subject) {
    const std::vector<std::size_t>& angles = subject.model.angles;
    const double theta = subject.value(angles[0]);
    const double phi = subject.value(angles[1]);
    const double psi = angles.size() > 2 ? subject.value(angles[2]) * radian : 0;
    const Vector3 a = direction(theta + 90, phi);
    const Vector3 b = direction(90, phi + 90);
    std::array<Vector3, 3> axes{a, b, direction(theta, phi)};
    for (std::size_t i = 0; i < 3; ++i) {
        axes[0][i] = std::cos(psi) * a[i] + std::sin(psi) * b[i];
        axes[1][i] = std::cos(psi) * b[i] - std::sin(psi) * a[i];
    }
    return axes;
}

}  // namespace clprog::sas::detail
