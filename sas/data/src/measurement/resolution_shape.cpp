#include "measurement/resolution_shape.hpp"

#include "text/text.hpp"

#include <cmath>
#include <numbers>

namespace clprog::sas::data {

// The standard gives dq as the standard deviation, so each profile has mean 0 and variance 1.
std::optional<Profile> resolution_profile(std::string_view shape) {
    const std::string name = fold(shape);
    const auto says = [&](std::string_view word) { return contains(name, word); };
    if (!says("whm")) {
        if (name.empty() || says("gauss") || says("normal")) return std::nullopt;
        if (says("square") || says("rectang")) return Profile{{-std::numbers::sqrt3, std::numbers::sqrt3}, {1, 1}};
        if (says("triang")) return Profile{{-std::sqrt(6.0), 0, std::sqrt(6.0)}, {0, 1, 0}};
        constexpr double edge = std::numbers::sqrt2;
        if (says("sawtooth") && says("outward")) return Profile{{-2 * edge, edge}, {0, 1}};
        if (says("sawtooth") && says("inward")) return Profile{{-edge, 2 * edge}, {1, 0}};
        // For a bin, dq is the whole range of the q that contribute.
        if (name == "bin") return Profile{{-0.5, 0.5}, {1, 1}};
        if (!says("lorentz") && (says("standard deviation") || says("sigma") || says("pinhole"))) return std::nullopt;
    }
    fail(
        "the resolution is described as {}, which gives no standard deviation; --columns q,I,dI leaves it out, and "
        "--columns q,I,dI,dq takes it as that of a Gaussian",
        quote(shape));
}

}  // namespace clprog::sas::data
