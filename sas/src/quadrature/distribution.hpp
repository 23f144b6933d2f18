#pragma once

#include <map>
#include <memory>
#include <vector>

#include "model/formula.hpp"
#include "model/parameter_set.hpp"
#include "quadrature/gauss.hpp"

namespace clprog::sas::detail {

/// Rules of rising order for one distribution, in units of its width about its centre.
/// A short Gauss rule sums a slowly varying function as well as the whole list does.
struct Ladder {
    struct Rung {
        double frequency = 0;    // the fastest oscillation that it resolves, in radians for each width
        double with_growth = 0;  // the same, if that includes the rate at which the function's size grows
        Rule rule{};             // heaviest first, which keeps a running mean stable
    };

    std::vector<Rung> rungs{};  // the last is the whole list, and serves any frequency
    Interval range{};

    [[nodiscard]] const Rule& rule_for(double frequency, double growth) const;
    [[nodiscard]] const Rule& whole() const { return rungs.back().rule; }
};

/// The values of one parameter: centre + width * x over a ladder's nodes.
struct Distribution {
    std::shared_ptr<const Ladder> ladder{};
    double centre = 0;
    double width = 1;

    [[nodiscard]] Interval range() const {
        return {centre + width * ladder->range.low, centre + width * ladder->range.high};
    }
};

/// Makes distributions. A ladder depends on the shape and not on the centre, so recent ones are kept like tables.
class Distributions {
public:
    Distributions(double tolerance, double cutoff) : tolerance_(tolerance), cutoff_(cutoff) {}

    /// A continuous distribution is made fine enough for `frequency`, in radians for each unit of the parameter.
    /// The jitter of `theta` has its projection factor in the weights. Throws InputError.
    [[nodiscard]] Distribution get(const Spread& spread, const ParameterInfo& info, double value, double frequency,
                                   bool projected = false);

    /// Everything that a ladder depends on. Positions are in widths from the centre.
    struct Recipe {
        Shape shape = Shape::Gaussian;
        std::size_t count = 0;  // 0 if continuous
        double reach = 0;       // may be infinite
        double low = 0;
        double high = 0;
        double relative_width = 0;     // for the shapes whose form depends on it
        double radians_per_width = 0;  // if projected
        double frequency = 0;          // if continuous
        Rule table{};
        auto operator<=>(const Recipe&) const = default;
    };

private:
    [[nodiscard]] Ladder build(const Recipe& recipe, const std::string& name) const;

    double tolerance_;
    double cutoff_;
    std::map<Recipe, std::shared_ptr<const Ladder>> recent_;
    std::size_t recent_nodes_ = 0;
};

}  // namespace clprog::sas::detail
