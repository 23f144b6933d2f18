#pragma once

#include <cstddef>

#include "plan/stage_plan.hpp"

namespace clprog::sas::detail {

/// A device as one kernel sees it.
struct Machine {
    bool is_cpu = true;
    std::size_t units = 1;
    std::size_t lanes = 1;
    std::size_t group_size = 1;

    /// Points that it works on at once.
    [[nodiscard]] double workers() const;
    /// Evaluations a second.
    [[nodiscard]] double rate() const;
};

/// How one set's work in one stage is shared out; SasWork explains the fields.
/// It depends on the sizes of the work alone, never on a timing, so that sums keep their order.
struct Schedule {
    std::size_t threads = 1;
    std::size_t portions = 1;
    std::size_t mean_portions = 1;
    std::size_t groups = 1;
    std::size_t shuffle = 1;
};

/// `company` is the number of sets that share the device. It decides the order of the sums, and so their last bits.
/// `sets` is the number in this launch, and affects only which work-group takes which points.
[[nodiscard]] Schedule schedule(const Machine& machine, const Demand& demand, std::size_t points, double company,
                                std::size_t sets);

}  // namespace clprog::sas::detail
