#include "device/schedule.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "tuning.hpp"

namespace clprog::sas::detail {
namespace {

constexpr double most_sums = 1 << 23;  // points times portions, which bounds the memory whatever the grid
constexpr double most_portions = 4096;
// PoCL compiles a kernel anew for grids of 65,536 or more. Staying below is worth tasks of up to so many evaluations.
constexpr double most_cpu_tasks = 30000;
constexpr double longest_cpu_task = 1e7;

std::size_t whole(double count, double most) {
    return static_cast<std::size_t>(std::clamp(std::ceil(count), 1.0, std::max(std::floor(most), 1.0)));
}

// Steps near the golden section spread every run of tasks evenly over the points.
std::size_t coprime_step(std::size_t groups) {
    std::size_t step = whole(0.618 * static_cast<double>(groups), static_cast<double>(groups));
    while (std::gcd(step, groups) != 1) ++step;
    return step;
}

}  // namespace

double Machine::workers() const {
    return static_cast<double>(units) * (is_cpu ? static_cast<double>(lanes) : tuning::threads_per_unit);
}

double Machine::rate() const {
    return static_cast<double>(units) * (is_cpu ? tuning::core_rate : tuning::gpu_unit_rate);
}

Schedule schedule(const Machine& machine, const Demand& demand, std::size_t points, double company, std::size_t sets) {
    const auto group_size = static_cast<double>(machine.group_size);
    const auto point_count = static_cast<double>(points);
    const double all_points = point_count * company;
    Schedule plan;

    const double wanted = std::min(tuning::jobs_per_worker * machine.workers() / all_points, demand.jobs);
    plan.threads = std::bit_ceil(whole(wanted / std::max(demand.species, 1.0), group_size));
    const auto threads = static_cast<double>(plan.threads);
    double portions = std::max(wanted, demand.evaluations / tuning::evaluations_per_thread) / threads;
    // One vector of the highest q can be half of a short curve's work.
    if (machine.group_size == 1 && all_points < tuning::few_vectors * machine.workers() &&
        demand.evaluations > tuning::dear_point) {
        portions = std::max(portions, static_cast<double>(machine.units));
    }
    plan.portions = whole(std::min(portions, demand.jobs / threads), std::min(most_portions, most_sums / all_points));
    if (demand.species > 0) plan.portions = static_cast<std::size_t>(demand.species);
    plan.mean_portions = whole(10 * demand.mean_points / (group_size * tuning::evaluations_per_thread), most_portions);

    const double most_groups = std::ceil(point_count * threads / (group_size * static_cast<double>(machine.lanes)));
    double groups = most_groups;
    if (machine.group_size == 1) {
        const double work = demand.evaluations * point_count / static_cast<double>(plan.portions);
        const double room = most_cpu_tasks / static_cast<double>(sets * plan.portions) - 1;
        groups = std::min(work / tuning::evaluations_per_task, std::max(room, work / longest_cpu_task));
    }
    plan.groups = whole(groups, most_groups);
    plan.shuffle = coprime_step(plan.groups);
    return plan;
}

}  // namespace clprog::sas::detail
