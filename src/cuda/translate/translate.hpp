#pragma once

#include <clprog/kernel_info.hpp>
#include <span>
#include <string>
#include <vector>

namespace clprog::cuda {

/// An OpenCL C program in a form that NVRTC takes.
struct Translation {
    std::string source;  ///< the prelude, then the program within `namespace opencl::program`
    std::string entry_points;
    std::vector<std::string> nvrtc_options;
    std::vector<KernelInfo> kernels;  ///< without the limits, which only compiled code has
    std::string warnings;
    bool warnings_are_errors = false;
};

/// `options` are OpenCL's. Throws BuildError.
Translation translate(const std::string& source, const std::string& options);

/// A kernel's name in the compiled module. The prefix keeps it clear of CUDA's own functions.
inline std::string entry_point(const std::string& kernel) { return "clprog_kernel_" + kernel; }

}  // namespace clprog::cuda
