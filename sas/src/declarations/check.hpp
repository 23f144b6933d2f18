#pragma once

#include "declarations/probe.hpp"
#include "model/definition.hpp"

// A table may declare facts about its source, such as mirror planes, and the planner shortens its sums by them. A wrong
// one would give wrong numbers in silence, so a user's model is tested before its first evaluation.
namespace clprog::sas::detail {

/// Whether the table declares anything that can be tested.
[[nodiscard]] bool has_declarations(const Definition& model);

/// Throws ModelError, naming the key, if the source clearly breaks a declaration at or near the default parameters.
void check_declarations(const Definition& model, const Probe& probe);

}  // namespace clprog::sas::detail
