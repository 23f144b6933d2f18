#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "device/schedule.hpp"
#include "plan/plan.hpp"

namespace clprog::sas::detail {

/// A plan laid out for a device.
struct Dispatch {
    std::vector<std::uint32_t> layout{};  // as kernels/engine/layout.h describes it
    std::vector<Schedule> schedules{};    // for each stage
    std::size_t sums = 0;                 // entries that the stages write
    std::size_t rings = 0;                // of the longest polar rule that they read
};

/// How many table entries a kernel copies to local memory. It reads the rest from global memory.
[[nodiscard]] std::size_t staged_entries(const KernelConfig& config);

/// `configs` has one for each stage, and `points` counts the padding. Throws InputError.
[[nodiscard]] Dispatch dispatch(const Expression& expression, const Plan& plan, const Device& device,
                                std::span<const KernelConfig> configs, std::size_t points);

}  // namespace clprog::sas::detail
