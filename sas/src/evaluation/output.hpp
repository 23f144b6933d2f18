#pragma once

#include <optional>
#include <span>
#include <variant>

#include "evaluation/engine.hpp"
#include "evaluation/outcome.hpp"

namespace clprog::sas::detail {

/// A Result for each parameter set.
struct ResultOutput {
    std::span<Result> results;
};

/// A row of a matrix for each set.
struct CurveOutput {
    std::span<double> curves;
    std::span<Status> status;
};

/// Each set's χ² against `data`, which hold the measured values and then their inverse errors.
struct Chi2Output {
    RealArray* data;
    std::span<double> sums;
    std::span<Status> status;
};

/// The means of some of the models of a single set, at the points' own q and with no resolution.
struct MeansOutput {
    std::span<const std::size_t> wanted;  // numbers among the expression's components
    std::span<FormFactor> means;          // one for each of those
    std::optional<int> radius_mode{};     // for a form factor alone: it replaces the set's own, and S is ignored
};

/// The caller's memory, into which an evaluation writes.
using Output = std::variant<ResultOutput, CurveOutput, Chi2Output, MeansOutput>;

/// A parameter set on which the device has no more to do.
struct FinishedSet {
    std::size_t number;               // in the input
    uint place;                       // in the pass
    const PlannedComponent* planned;  // for each component; null if the set was refused, or there are no points
    SetOutcome& outcome;
};

/// Reads the set's values back into the output. It refuses the set if they are not finite.
void write_output(const Output& output, const FinishedSet& set, const Engine& engine, Pipeline& pipeline);

}  // namespace clprog::sas::detail
