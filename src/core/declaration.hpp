#pragma once

#include <clprog/descriptor.hpp>
#include <clprog/kernel_info.hpp>
#include <span>
#include <string>
#include <vector>

namespace clprog::detail {

/// How messages about one parameter begin.
[[nodiscard]] std::string about_parameter(const KernelInfo& kernel, std::size_t index);

/// Throws DeclarationError unless the descriptors fit the kernel, whose parameters have these element types.
void check_declaration(const KernelInfo& kernel, std::span<const DataType> types,
                       std::span<const Descriptor> descriptors);

[[nodiscard]] std::vector<Descriptor> derive_descriptors(const KernelInfo& kernel, std::span<const DataType> types);

}  // namespace clprog::detail
