#include "device/schedule.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "tuning.hpp"

namespace clprog::sas::detail {
namespace {

constexpr double most_sums = 1 << 23;  // points times partial sums, which bounds the memory whatever the grid
constexpr double most_partials = 4096;
// PoCL compiles a kernel anew for grids of 65,536 or more. To stay below that, a work-group may take up to the second
// number of evaluations.
constexpr double most_cpu_work_groups = 30000;
constexpr double longest_cpu_work_group = 1e7;

std::size_t whole(double count, double most) {
    return static_cast<std::size_t>(std::clamp(std::ceil(count), 1.0, std::max(std::floor(most), 1.0)));
}

// With a step near the golden section, any run of consecutive work-groups samples the points evenly.
std::size_t coprime_step(std::size_t point_ranges) {
    std::size_t step = whole(0.618 * static_cast<double>(point_ranges), static_cast<double>(point_ranges));
    while (std::gcd(step, point_ranges) != 1) ++step;
    return step;
}

}  // namespace

double Machine::workers() const {
    return static_cast<double>(units) * (is_cpu ? static_cast<double>(lanes) : tuning::threads_per_unit);
}

double Machine::rate() const {
    return static_cast<double>(units) * (is_cpu ? tuning::core_rate : tuning::gpu_unit_rate);
}

Schedule schedule(const Machine& machine, const Demand& demand, std::size_t points, double batch_size,
                  std::size_t sets) {
    const auto group_size = static_cast<double>(machine.group_size);
    const auto point_count = static_cast<double>(points);
    const double all_points = point_count * batch_size;
    Schedule plan;

    const double wanted = std::min(tuning::sums_per_worker * machine.workers() / all_points, demand.parallel_sums);
    plan.threads = std::bit_ceil(whole(wanted / std::max(demand.species, 1.0), group_size));
    const auto threads = static_cast<double>(plan.threads);
    double partials = std::max(wanted, demand.evaluations / tuning::evaluations_per_thread) / threads;
    // The one vector that holds the highest q can be half of a short curve's work, so the cores must share it.
    if (machine.group_size == 1 && all_points < tuning::few_vectors * machine.workers() &&
        demand.evaluations > tuning::costly_point) {
        partials = std::max(partials, static_cast<double>(machine.units));
    }
    plan.partials =
        whole(std::min(partials, demand.parallel_sums / threads), std::min(most_partials, most_sums / all_points));
    if (demand.species > 0) plan.partials = static_cast<std::size_t>(demand.species);
    plan.mean_partials = whole(10 * demand.mean_points / (group_size * tuning::evaluations_per_thread), most_partials);

    const double most_point_ranges =
        std::ceil(point_count * threads / (group_size * static_cast<double>(machine.lanes)));
    double point_ranges = most_point_ranges;
    if (machine.group_size == 1) {
        const double work = demand.evaluations * point_count / static_cast<double>(plan.partials);
        const double room = most_cpu_work_groups / static_cast<double>(sets * plan.partials) - 1;
        point_ranges =
            std::min(work / tuning::evaluations_per_work_group, std::max(room, work / longest_cpu_work_group));
    }
    plan.point_ranges = whole(point_ranges, most_point_ranges);
    plan.shuffle = coprime_step(plan.point_ranges);
    return plan;
}

}  // namespace clprog::sas::detail
