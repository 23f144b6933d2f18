#pragma once

#include <clprog/sas/points.hpp>
#include <memory>
#include <span>

#include "device/pipeline.hpp"
#include "plan/size_ranges.hpp"

namespace clprog::sas::detail {

/// Chooses where to sample the model so that the values at the measured points are converged, and runs the pipeline.
/// The choice depends on the parameters alone, never on earlier calls; samplings are kept only to save their upload.
class Resolution {
public:
    /// The points have been through `checked`, and outlive the result.
    [[nodiscard]] static std::unique_ptr<Resolution> make(const Points& points, Pipeline& pipeline);

    virtual ~Resolution() = default;

    /// Whether `evaluate` makes use of its `detail`.
    [[nodiscard]] virtual bool smears() const { return true; }

    /// All the states share one sampling. Throws InputError if `detail` asks for one that is too large.
    virtual void evaluate(std::span<SetState> states, const LengthScales& detail) = 0;
};

}  // namespace clprog::sas::detail
