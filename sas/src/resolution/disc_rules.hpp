#pragma once

#include <clprog/sas/points.hpp>
#include <vector>

// Rules for the mean over one pixel's resolution: a 2D Gaussian, cut off at a circle. Each is a list of SasSamples, for
// patterns whose phase changes by `frequency` in one standard deviation.
namespace clprog::sas::detail {

constexpr double disc_radius = 3;  // in standard deviations

/// Gauss nodes in the squared radius, and even steps around each circle: Peirce's product rule, J. SIAM 5 (1957) 66.
/// Here inner circles take fewer steps, since the pattern varies less around them.
[[nodiscard]] std::vector<double> disc_rule(double frequency);

/// About how many samples that has.
[[nodiscard]] double disc_rule_size(double frequency);

/// For a disc that holds q = 0, where a magnetic pattern jumps and a power law diverges. Along rays from there both are
/// smooth. The origin lies `offset` standard deviations before the centre, and the widths differ by `elongation`.
[[nodiscard]] std::vector<double> rays_rule(double frequency, double offset, double elongation);

/// The root mean square of each pixel's greater width.
[[nodiscard]] double mean_pixel_width(const Pattern& pattern);

}  // namespace clprog::sas::detail
