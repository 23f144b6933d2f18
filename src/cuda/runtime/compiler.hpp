#pragma once

#include <clprog/data_type.hpp>
#include <clprog/kernel_info.hpp>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "cuda/translate/translate.hpp"

namespace clprog::cuda {

/// What to compile for.
struct Target {
    int architecture = 0;  ///< ten times the compute capability
    int driver_major = 0;  ///< of the CUDA version that the driver supports; a newer NVRTC's code would not load
};

struct Binary {
    std::string image;  ///< a cubin, or PTX for a device that is newer than NVRTC
    std::string log;
    std::vector<KernelInfo> kernels;      ///< without the limits, which only loaded code has
    std::set<std::string> image_kernels;  ///< the kernels and functions that were left out, since they use images
};

/// Whether NVRTC is there, in a version that suits the driver. None of these functions needs the driver itself.
bool can_compile_for(const Target& target);

/// Compiles OpenCL C with OpenCL's build options, or finds the result on disk. Throws BuildError or DeviceError.
Binary compile(const std::string& source, const std::string& options, const Target& target,
               GridOffset offset = GridOffset::None);

/// What each type name means at the end of the source.
std::vector<DataType> resolve_types(const std::string& source, const std::string& options, const Target& target,
                                    std::span<const std::string> type_names);

}  // namespace clprog::cuda
