#pragma once

#include <span>
#include <vector>

#include "model/expression.hpp"
#include "model/parameter_set.hpp"
#include "quadrature/distribution.hpp"

// What a 2D pattern adds to a model's record: the SasView of kernels/engine/layout.h.
namespace clprog::sas::detail {

/// Whether any magnetic moment in the expression is not zero.
[[nodiscard]] bool is_magnetised(const Expression& expression, const ParameterSet& settings);

/// Writes the spin channels and the moments.
void write_spins(const Expression& expression, const Component& component, const ParameterSet& settings,
                 std::span<double> view);

/// Writes where the view angles point the particle's axes.
void write_axes(const Component& component, const ParameterSet& settings, std::span<double> view);

/// Appends the nodes of each angle's jitter to `tables`. Continuous jitter resolves harmonics up to `degree`.
void write_jitter(const Expression& expression, const Component& component, const ParameterSet& settings,
                  Distributions& distributions, double degree, std::span<double> view, std::vector<double>& tables);

}  // namespace clprog::sas::detail
