#pragma once

#include <clprog/tuner.hpp>
#include <string>
#include <vector>

namespace clprog::detail {

/// Every combination that the space allows, with the first values first. Throws ArgumentError if there is none.
[[nodiscard]] std::vector<Configuration> configurations_in(const TuningSpace& space);

/// `options`, with the configuration's macros defined.
[[nodiscard]] ProgramOptions with_macros(ProgramOptions options, const Configuration& configuration);

}  // namespace clprog::detail
