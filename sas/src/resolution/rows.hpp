#pragma once

#include <clprog/sas/points.hpp>
#include <memory>
#include <string>

#include "resolution/panel.hpp"
#include "resolution/q_sampler.hpp"

namespace clprog::sas::detail {

/// Measured points that are each an integral of the 1D curve: the rows of the resolution matrix.
/// docs/evaluation.md defines them, and kinds.hpp lists them.
class ResolutionRows {
public:
    virtual ~ResolutionRows() = default;

    [[nodiscard]] virtual std::size_t size() const = 0;

    /// The range of q that a row integrates over. It may be infinite.
    [[nodiscard]] virtual Interval support(std::size_t row) const = 0;

    /// Adds a row's weights on one panel. `end` is the highest q of the whole sampling.
    virtual void add(std::size_t row, const Panel& panel, double end, Panel::Weights& weights) const = 0;

    /// Whether two rows are sure to have the same weights.
    [[nodiscard]] virtual bool are_alike(std::size_t /*row*/, std::size_t /*other*/) const { return false; }

    /// How messages name a row.
    [[nodiscard]] virtual std::string describe(std::size_t row) const = 0;

    [[nodiscard]] virtual bool suits(const LengthScales& /*scales*/) const { return true; }
    [[nodiscard]] virtual bool is_pattern() const { return false; }

    /// The q at which to cut off rows of infinite support. The last row then estimates the error of ending there.
    [[nodiscard]] virtual std::optional<double> end_for(const SamplingRequest& /*request*/) const {
        return std::nullopt;
    }

    /// Beyond this q, a particle's oscillations are unlikely to matter to any row.
    [[nodiscard]] virtual double quiet_from(const LengthScales& scales) const = 0;
};

}  // namespace clprog::sas::detail
