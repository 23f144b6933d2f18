#pragma once

#include <array>
#include <clprog/context.hpp>
#include <clprog/sas/evaluator.hpp>

#include "io/console.hpp"

namespace clsas {

inline constexpr std::array all_precisions{clprog::Precision::Double, clprog::Precision::Single,
                                           clprog::Precision::Fast, clprog::Precision::Half};

/// The device of one command. It holds the context, so a program compiled for one evaluator serves the next.
class Session {
public:
    /// Throws DeviceError if there is no such device, or it lacks the precision.
    explicit Session(clprog::sas::EvaluatorOptions options);

    /// Makes an evaluator that shows its progress, and reports its notices. It must not outlive the session.
    [[nodiscard]] clprog::sas::Evaluator bind(const clprog::sas::Model& model, clprog::sas::Points points);

    /// The options given, with the defaults for the device and the precision filled in.
    [[nodiscard]] const clprog::sas::EvaluatorOptions& options() const { return options_; }

private:
    clprog::sas::EvaluatorOptions options_;
    clprog::Context context_;
    Progress progress_;
};

}  // namespace clsas
