#pragma once

#include <cstddef>

#include "plan/component_plan.hpp"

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

/// How one set's work in one component is shared out; SasWork explains the fields.
/// It depends on the sizes of the work alone, never on a timing, so that sums keep their order.
struct Schedule {
    std::size_t threads = 1;
    std::size_t partials = 1;
    std::size_t mean_partials = 1;
    std::size_t point_ranges = 1;
    std::size_t shuffle = 1;
};

/// `batch_size` is the number of sets that the schedule assumes. It decides the order of additions, and so the last
/// bits. `sets` is the number that really are in this launch, and affects only which work-group takes which points.
[[nodiscard]] Schedule schedule(const Machine& machine, const Demand& demand, std::size_t points, double batch_size,
                                std::size_t sets);

}  // namespace clprog::sas::detail
