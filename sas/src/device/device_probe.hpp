#pragma once

#include <clprog/context.hpp>

#include "codegen/kernel_source.hpp"
#include "declarations/probe.hpp"

namespace clprog::sas::detail {

/// Compiles a model's source with kernels/engine/probe.cl, as `config` says but in the device's best precision. The
/// model must outlive the result. Throws BuildError.
[[nodiscard]] Probe probe_on_device(const Context& context, const Definition& model, KernelConfig config);

}  // namespace clprog::sas::detail
