#include "solvers/logit_transform.hpp"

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

LogitTransform::LogitTransform(const Variable& variable, Range range)
    : prior_(variable.prior),
      is_integer_(variable.is_integer()),
      range_(is_integer_ ? Range{range.low - 0.5, range.high + 0.5} : range),
      logarithmic_(range_.low > 0 && (prior_.kind == PriorKind::Log || range_.high >= 10 * range_.low)),
      span_(logarithmic_ ? std::log(range_.high / range_.low) : width(range_)),
      log_normalisation_(std::log(prior_mass(prior_, range_))) {}

double LogitTransform::fraction_of_range(double value) const {
    const double fraction = (logarithmic_ ? std::log(value / range_.low) : value - range_.low) / span_;
    return std::clamp(fraction, 1e-12, 1 - 1e-12);
}

double LogitTransform::value_per_fraction(double value) const { return logarithmic_ ? span_ * value : span_; }

LogitTransform::Mapped LogitTransform::map(double coordinate) const {
    const double tail = std::exp(-std::abs(coordinate));
    const double fraction = (coordinate < 0 ? tail : 1) / (1 + tail);
    const double value =
        clamp(logarithmic_ ? range_.low * std::exp(fraction * span_) : range_.low + fraction * span_, range_);
    const double density = prior_.kind == PriorKind::Log ? 1 / value : 1;
    double log_prior =
        std::log(density * value_per_fraction(value) / square(1 + tail)) - std::abs(coordinate) - log_normalisation_;
    if (prior_.kind == PriorKind::Normal) log_prior -= square((value - prior_.mean) / prior_.sd) / 2;
    return {is_integer_ ? std::clamp(std::round(value), range_.low + 0.5, range_.high - 0.5) : value, log_prior};
}

double LogitTransform::coordinate(double value) const {
    return std::log(fraction_of_range(value) / (1 - fraction_of_range(value)));
}

double LogitTransform::slope(double value) const {
    return value_per_fraction(value) * fraction_of_range(value) * (1 - fraction_of_range(value));
}

double LogitTransform::draw(Random& random) const {
    // If the range holds almost none of a normal prior, the draws miss it. A uniform draw is then a good enough start.
    for (int attempt = 0; prior_.kind == PriorKind::Normal && attempt < 100; ++attempt) {
        const double value = std::normal_distribution(prior_.mean, prior_.sd)(random);
        if (range_.contains(value)) return coordinate(value);
    }
    const double fraction = std::uniform_real_distribution()(random);
    return coordinate(prior_.kind == PriorKind::Log ? range_.low * std::exp(fraction * span_)
                                                    : std::lerp(range_.low, range_.high, fraction));
}

}  // namespace clprog::sas::fitting
