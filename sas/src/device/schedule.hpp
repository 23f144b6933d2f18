#pragma once

#include <clprog/device.hpp>
#include <clprog/sas/evaluator.hpp>
#include <cstddef>

#include "codegen/kernel_source.hpp"
#include "plan/plan.hpp"

namespace clprog::sas::detail {

/// How one stage's work is shared out; kernels/engine/layout.h explains the fields.
/// It depends on the sizes of the work alone, never on a timing, so that sums keep their order.
struct Schedule {
    std::size_t threads = 1;
    std::size_t portions = 1;
    std::size_t groups = 1;
    std::size_t shuffle = 1;
    std::size_t tasks = 0;
    std::size_t first_launch = 0;  // tasks that surely end soon; all of them unless the evaluation is long
};

/// The lanes and work-group size that a kernel form takes on a device.
[[nodiscard]] KernelConfig config_for(const Device& device, KernelForm form, Precision precision, bool double_storage);

/// Into how many jobs a point should divide for the device to be busy.
[[nodiscard]] double jobs_wanted(const Device& device, const KernelConfig& config, std::size_t points,
                                 std::size_t sets);

[[nodiscard]] Schedule schedule(const Device& device, const KernelConfig& config, const Demand& demand,
                                std::size_t points, std::size_t sets);

}  // namespace clprog::sas::detail
