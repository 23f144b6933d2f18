#pragma once

#include <string>

#include "problem/resolved.hpp"
#include "solvers/covariance.hpp"

namespace clprog::sas::fitting {

/// Says why the variables of a degeneracy are not determined, such as "only scale * volfraction is".
[[nodiscard]] std::string describe(const Degeneracy& degeneracy, const ResolvedProblem& problem, const Vector& x);

}  // namespace clprog::sas::fitting
