#pragma once

#include <clprog/kernel_info.hpp>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace clprog::cuda {

/// An OpenCL C program in a form that NVRTC takes.
struct Translation {
    std::string source;  ///< the prelude, then the program within `namespace opencl::program`
    std::string entry_points;
    std::vector<std::string> nvrtc_options;
    std::vector<KernelInfo> kernels;      ///< without the limits, which only compiled code has
    std::set<std::string> image_kernels;  ///< the kernels and functions that were left out, since they use images
    std::string warnings;
    bool warnings_are_errors = false;
};

/// Whether each entry point takes the grid's offset, as three `size_t` in a last parameter.
enum class GridOffset { None, Parameter };

/// `options` are OpenCL's. Throws BuildError.
Translation translate(const std::string& source, const std::string& options, GridOffset offset = GridOffset::None);

/// A kernel's name in the compiled module. The prefix keeps it clear of CUDA's own functions.
inline std::string entry_point(const std::string& kernel) { return "clprog_kernel_" + kernel; }

}  // namespace clprog::cuda
