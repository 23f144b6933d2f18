#pragma once

#include <clprog/sas/points.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "layout.hpp"
#include "plan/length_scales.hpp"
#include "plan/plan_inputs.hpp"

// A sampler decides at which q the models are evaluated, and how those values become the measured points.
//
// It never runs anything. It describes rounds, the evaluator has the device run them, and the sampler then reviews what
// came out and says which sets need another round. Its choices depend on the parameters alone, never on earlier calls.
namespace clprog::sas::detail {

/// The device keeps a copy of such an array for as long as the array lives.
template <class T>
using Lasting = std::shared_ptr<const std::vector<T>>;

/// One set's share of a round.
struct Assignment {
    uint set = 0;  // its number in the pass
    uint points = 0, point_count = 0;
    uint curve = 0;
    uint leaves = 0, leaf_count = 0, member = 0;
    uint hankel = 0, rescattered = 0;
};

/// One run through the steps. kernels/engine/layout.h and smear.cl describe the arrays.
struct Round {
    struct Panels {
        Lasting<double> weights;
        Lasting<uint> row_order;
        std::vector<SasLeaf> leaves;
    };
    struct Pixels {
        Lasting<double> detector, rules;
        Lasting<uint> pixels;
        std::size_t count, point_count;
    };

    struct Transforms {
        std::size_t most_q, most_r;  // of any set's grids
    };

    std::vector<Assignment> sets{};
    Lasting<double> points{};  // null for pixels, whose samples the device works out
    std::size_t curves_end = 0;
    std::optional<Panels> panels{};
    std::optional<Pixels> pixels{};
    Lasting<double> hankel_grids{};          // null without multiple scattering
    std::optional<Transforms> transforms{};  // the round is on those grids, and gives no results

    /// Whether the values at its points are the results.
    [[nodiscard]] bool is_final() const { return !panels && !pixels && !transforms; }
};

/// What the device has found. Each kind is read back when it is first asked for.
class Readings {
public:
    virtual ~Readings() = default;
    [[nodiscard]] virtual double report(uint set, SasReport field) = 0;
    [[nodiscard]] virtual std::vector<double> result(uint set, std::size_t count) = 0;
    /// Of the panel whose values start there.
    [[nodiscard]] virtual double panel_error(std::size_t start) = 0;
    [[nodiscard]] virtual double summary(uint set, SasSummary field) = 0;
};

/// How many times an integral over all q has been found wanting, in each way.
struct Extension {
    int higher = 0;  // each takes it four times further in q
    int lower = 0;
    int finer = 0;

    bool operator==(const Extension&) const = default;
};

/// What a sampler is told about a set.
struct Request {
    LengthScales scales{};
    double smallest_feature = 0;  // only for SESANS
    Extension extension{};
    double point_cost = 0;  // once it is planned
    double points = 0;      // likewise, about how many it needs

    bool operator==(const Request&) const = default;
};

/// What the user must be told of a set.
struct Finding {
    uint set = 0;
    std::string message{};  // empty if there is nothing to tell
    bool refuses = false;
};

/// The sets that a review does not ask for again are finished.
struct Review {
    /// The set must be planned and admitted anew. The finding stands if that would take too much.
    struct Further {
        Extension extension;
        Finding otherwise;
    };

    std::vector<uint> again{};  // on a finer sampling
    std::vector<Further> further{};
    std::vector<Finding> findings{};
};

/// Relative errors of resolution: above the first it is refined, and above the second it is warned of.
constexpr double resolution_target = 3e-4;
constexpr double resolution_promise = 1e-3;

/// Resolution mixes the values of a curve, so rounding leaves this fraction of the greatest in all of them.
constexpr double smeared_noise = 1e-15;

class Sampler {
public:
    virtual ~Sampler() = default;

    /// Whether the results have resolution, and so need fewer digits.
    [[nodiscard]] virtual bool smears() const { return true; }

    /// Whether it needs length scales at all, and whether it should take a set with these.
    [[nodiscard]] virtual bool needs_scales() const { return smears(); }
    [[nodiscard]] virtual bool suits(const LengthScales& /*scales*/) const { return true; }

    /// Safe to call from several threads. Throws InputError if the sampling would be too large.
    [[nodiscard]] virtual Reach reach(const Request& request) const = 0;

    /// Forgets the sets of the last pass.
    virtual void begin_pass(std::size_t /*sets*/, bool /*independent*/) {}

    /// Gives these sets their first sampling. `requests` has an entry for every set of the pass.
    virtual void admit(std::span<const uint> /*sets*/, std::span<const Request> /*requests*/) {}

    /// The rounds that evaluate these sets at whatever points are new since their last review.
    [[nodiscard]] virtual std::vector<Round> rounds(std::span<const uint> sets) = 0;

    virtual void review(std::span<const uint> /*sets*/, Readings& /*readings*/, Review& /*review*/) {}
};

using Samplers = std::vector<std::unique_ptr<Sampler>>;

/// A set goes to the first of these that suits it. The points have been through `checked`, and outlive the samplers.
[[nodiscard]] Samplers samplers_for(const Points& points);

/// Evaluates a Curve or a Pattern at its own q, whatever its resolution.
[[nodiscard]] std::unique_ptr<Sampler> unsmeared_sampler(const Points& points);

/// Sets that are not independent share a sampling if this is the same, so that one huge set does not slow the others.
[[nodiscard]] int magnitude_of(const Request& request);

/// The size below which differences between two results do not count.
[[nodiscard]] double negligible_beside(std::span<const double> values, double fraction = smeared_noise);

}  // namespace clprog::sas::detail
