#include "solvers/coordinate.hpp"

#include <numbers>

namespace clprog::sas::fitting {
namespace {

// The integral over the range of the prior's density, without its constant factor.
double prior_mass(const Prior& prior, Range range) {
    if (prior.kind == PriorKind::Uniform) return width(range);
    if (prior.kind == PriorKind::Log) return std::log(range.high / range.low);
    double low = (range.low - prior.mean) / prior.sd / std::numbers::sqrt2;
    double high = (range.high - prior.mean) / prior.sd / std::numbers::sqrt2;
    // erfc keeps its digits only on the positive side.
    if (low + high < 0) std::tie(low, high) = std::pair(-high, -low);
    return prior.sd * std::sqrt(std::numbers::pi / 2) * (std::erfc(low) - std::erfc(high));
}

}  // namespace

Coordinate::Coordinate(const Variable& variable, Range range)
    : prior_(variable.prior),
      whole_(variable.whole()),
      range_(whole_ ? Range{range.low - 0.5, range.high + 0.5} : range),
      logarithmic_(range_.low > 0 && (prior_.kind == PriorKind::Log || range_.high >= 10 * range_.low)),
      span_(logarithmic_ ? std::log(range_.high / range_.low) : width(range_)),
      log_normalisation_(std::log(prior_mass(prior_, range_))) {}

double Coordinate::place(double value) const {
    const double fraction = (logarithmic_ ? std::log(value / range_.low) : value - range_.low) / span_;
    return std::clamp(fraction, 1e-12, 1 - 1e-12);
}

double Coordinate::stretch(double value) const { return logarithmic_ ? span_ * value : span_; }

Coordinate::Mapped Coordinate::map(double coordinate) const {
    const double tail = std::exp(-std::abs(coordinate));
    const double fraction = (coordinate < 0 ? tail : 1) / (1 + tail);
    const double value =
        clamp(logarithmic_ ? range_.low * std::exp(fraction * span_) : range_.low + fraction * span_, range_);
    const double density = prior_.kind == PriorKind::Log ? 1 / value : 1;
    double log_prior =
        std::log(density * stretch(value) / square(1 + tail)) - std::abs(coordinate) - log_normalisation_;
    if (prior_.kind == PriorKind::Normal) log_prior -= square((value - prior_.mean) / prior_.sd) / 2;
    return {whole_ ? std::clamp(std::round(value), range_.low + 0.5, range_.high - 0.5) : value, log_prior};
}

double Coordinate::coordinate(double value) const { return std::log(place(value) / (1 - place(value))); }

double Coordinate::slope(double value) const { return stretch(value) * place(value) * (1 - place(value)); }

double Coordinate::draw(Random& random) const {
    // Where the range holds next to nothing of a normal prior, an even draw starts a walker as well.
    for (int attempt = 0; prior_.kind == PriorKind::Normal && attempt < 100; ++attempt) {
        const double value = std::normal_distribution(prior_.mean, prior_.sd)(random);
        if (range_.contains(value)) return coordinate(value);
    }
    const double fraction = std::uniform_real_distribution()(random);
    return coordinate(prior_.kind == PriorKind::Log ? range_.low * std::exp(fraction * span_)
                                                    : std::lerp(range_.low, range_.high, fraction));
}

}  // namespace clprog::sas::fitting
