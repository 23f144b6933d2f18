#pragma once

#include <string>
#include <vector>

namespace clprog::cuda {

/// OpenCL's build options, sorted by the stage that acts on them.
struct BuildOptions {
    std::string directives;  ///< -D and -U, as lines of source
    std::vector<std::string> include_dirs;
    bool single_precision_constants = false;
    bool warnings_are_errors = false;
    std::vector<std::string> nvrtc;
};

/// Throws BuildError for an option that has no meaning on CUDA.
BuildOptions parse_build_options(const std::string& options);

}  // namespace clprog::cuda
