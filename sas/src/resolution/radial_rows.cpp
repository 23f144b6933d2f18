// A pixel of an isotropic pattern sees the 1D curve through a density of |q|: the integral of its cut-off Gaussian
// along each circle about the origin.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "quadrature/gauss.hpp"
#include "resolution/disc_rules.hpp"
#include "resolution/kinds.hpp"
#include "tuning.hpp"

namespace clprog::sas::detail {
namespace {

using std::numbers::pi;

constexpr std::size_t most_pixels = std::size_t{1} << 19;
constexpr double most_elongation = 4;  // a thinner ellipse has a nearly singular density
constexpr double edge = disc_radius * disc_radius;

struct Ellipse {
    double q, along, across;

    bool operator==(const Ellipse&) const = default;

    // The radii at which a circle starts or stops cutting the ellipse's edge, ascending.
    [[nodiscard]] std::vector<double> tangents() const {
        const double a = disc_radius * along;
        const double b = disc_radius * across;
        std::vector<double> radii{std::abs(q - a), q + a};
        if (q < a) radii.push_back(0);
        if (const double cosine = a * q / (b * b - a * a); std::abs(cosine) < 1) {
            radii.push_back(std::hypot(q + a * cosine, b * std::sqrt(1 - cosine * cosine)));
        }
        std::ranges::sort(radii);
        return radii;
    }

    // The squared distance from the centre, in standard deviations, is a quadratic in v = 1 - cos(azimuth).
    [[nodiscard]] double density(double radius) const {
        static const Rule rule = legendre_rule(8);
        const double offset = (radius - q) / along;
        const double constant = offset * offset;
        const double half_linear = radius * (radius / (across * across) - offset / along);
        const double quadratic = radius * radius * (1 / (along * along) - 1 / (across * across));
        const auto distance = [&](double v) { return constant + v * (2 * half_linear + v * quadratic); };

        std::array<double, 4> cuts{0, 2, 2, 2};
        if (const double square = half_linear * half_linear - quadratic * (constant - edge); square > 0) {
            const double sum = -(half_linear + std::copysign(std::sqrt(square), half_linear));
            cuts[1] = std::clamp((constant - edge) / sum, 0.0, 2.0);
            if (quadratic != 0) cuts[2] = std::clamp(sum / quadratic, 0.0, 2.0);
            std::ranges::sort(cuts);
        }
        double integral = 0;
        for (std::size_t k = 1; k < cuts.size(); ++k) {
            if (cuts[k] == cuts[k - 1] || distance((cuts[k - 1] + cuts[k]) / 2) > edge) continue;
            const double from = std::asin(std::sqrt(cuts[k - 1] / 2));
            const double span = std::asin(std::sqrt(cuts[k] / 2)) - from;
            // A long arc can cross the Gaussian's ridge twice.
            const int steps = span > pi / 8 ? 3 : 1;
            for (int step = 0; step < steps; ++step) {
                for (const auto& [x, weight] : rule) {
                    const double sine = std::sin(from + span * (step + (1 + x) / 2) / steps);
                    integral += weight * span / steps * std::exp(-distance(2 * sine * sine) / 2);
                }
            }
        }
        return 2 * radius * integral / (pi * along * across * -std::expm1(-edge / 2));
    }
};

class RadialRows final : public ResolutionRows {
public:
    explicit RadialRows(const Pattern& pattern) : pattern_(pattern), mean_width_(mean_pixel_width(pattern)) {}

    [[nodiscard]] std::size_t size() const override { return pattern_.qx.size(); }

    [[nodiscard]] Interval support(std::size_t row) const override {
        const Ellipse pixel = ellipse(row);
        if (pixel.along == 0) return {pixel.q, pixel.q};
        const std::vector<double> radii = pixel.tangents();
        return {radii.front(), radii.back()};
    }

    void add(std::size_t row, const Panel& panel, double /*end*/, Panel::Weights& weights) const override {
        const Ellipse pixel = ellipse(row);
        if (pixel.along == 0) return panel.add_point(pixel.q, 1, weights);
        const std::vector<double> radii = pixel.tangents();
        for (std::size_t k = 1; k < radii.size(); ++k) {
            const auto density = [&pixel, start = radii[k - 1]](double distance) {
                return pixel.density(start + distance);
            };
            panel.add_piece({{radii[k - 1], radii[k]}, density, Piece::Ends::RootAtBoth}, weights);
        }
    }

    [[nodiscard]] bool are_alike(std::size_t row, std::size_t other) const override {
        return ellipse(row) == ellipse(other);
    }

    [[nodiscard]] std::string describe(std::size_t row) const override {
        return fmt::format("qx = {:.4g}, qy = {:.4g}", pattern_.qx[row], pattern_.qy[row]);
    }

    // If the model has no strict `extent`, per-pixel quadrature runs twice to estimate its error, at four times the
    // cost.
    [[nodiscard]] bool suits(const LengthScales& scales) const override {
        const double samples = disc_rule_size(mean_width_ * scales.far_extent * scales.tail);
        return scales.isotropic && samples * (scales.bounded ? 1 : 4) > tuning::samples_for_radial;
    }

    [[nodiscard]] bool is_pattern() const override { return true; }
    [[nodiscard]] double quiet_from(const LengthScales& /*scales*/) const override { return Density::infinity; }

private:
    [[nodiscard]] Ellipse ellipse(std::size_t row) const {
        return {std::hypot(pattern_.qx[row], pattern_.qy[row]), pattern_.dq_parallel[row],
                pattern_.dq_perpendicular[row]};
    }

    const Pattern& pattern_;
    double mean_width_;
};

}  // namespace

std::unique_ptr<ResolutionRows> radial_rows(const Pattern& pattern) {
    if (pattern.qx.size() > most_pixels) return nullptr;
    for (std::size_t pixel = 0; pixel < pattern.qx.size(); ++pixel) {
        const auto [narrow, wide] = std::minmax(pattern.dq_parallel[pixel], pattern.dq_perpendicular[pixel]);
        const double q = std::abs(pattern.qx[pixel]) + std::abs(pattern.qy[pixel]);
        if (wide > most_elongation * narrow || (wide > 0 && narrow < 1e-8 * q)) return nullptr;
    }
    return std::make_unique<RadialRows>(pattern);
}

}  // namespace clprog::sas::detail
