// Descriptors, signatures, and whether they agree.
#pragma once

#include <clprog/descriptor.hpp>
#include <clprog/kernel_info.hpp>
#include <span>
#include <vector>

#include "core/parameter_type.hpp"

namespace clprog::detail {

/// The kind of descriptor that a parameter needs.
[[nodiscard]] Descriptor::Kind kind_of(const ParameterInfo& parameter);

/// Throws DeclarationError unless the descriptors fit the kernel, whose parameters have these types.
void check_declaration(const KernelInfo& kernel, std::span<const ParameterType> types,
                       std::span<const Descriptor> descriptors);

[[nodiscard]] std::vector<Descriptor> derive_descriptors(const KernelInfo& kernel,
                                                         std::span<const ParameterType> types);

}  // namespace clprog::detail
