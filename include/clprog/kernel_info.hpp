#pragma once

#include <array>
#include <clprog/descriptor.hpp>
#include <cstddef>
#include <string>
#include <vector>

namespace clprog {

/// `Private` is a parameter passed by value.
enum class AddressSpace { Private, Global, Constant, Local };

/// A kernel's parameter, as the compiler saw it.
struct ParameterInfo {
    std::string name;
    std::string type_name;  ///< without qualifiers or `*`; a typedef is resolved only if it is an image or a sampler
    AddressSpace address_space = AddressSpace::Private;
    Access access = Access::Read;  ///< the most that the kernel may do with it
    bool is_pointer = false;
    bool is_const = false;  ///< of what it points to; true for `__constant`
    bool is_restrict = false;
    bool is_volatile = false;
};

/// A compiled kernel's signature, and its limits on the program's device.
struct KernelInfo {
    std::string name;
    std::vector<ParameterInfo> parameters;
    std::size_t max_work_group_size = 1;  ///< this kernel's own limit, which may be below the device's
    std::size_t preferred_work_group_multiple = 1;
    std::array<std::size_t, 3> required_work_group_size = {};  ///< all zero without `reqd_work_group_size`
    std::size_t local_memory = 0;                              ///< bytes that the kernel itself declares
};

/// As in source: "__global const float* values".
[[nodiscard]] CLPROG_API std::string to_string(const ParameterInfo& parameter);
/// As in source: "scale(float factor, __global float* values)".
[[nodiscard]] CLPROG_API std::string to_string(const KernelInfo& kernel);

}  // namespace clprog
