#include "device/schedule.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "plan/layout.hpp"

namespace clprog::sas::detail {
namespace {

constexpr std::size_t gpu_group_size = 128;
constexpr double threads_per_unit = 512;
constexpr double most_sums = 1 << 23;  // points times portions, which bounds the memory whatever the grid
constexpr double most_portions = 4096;
constexpr double evaluations_per_thread = 1e5;  // keeps one task short
constexpr double evaluations_per_core = 3e7;    // in a launch that is not timed first: about 30 ms
constexpr double evaluations_per_gpu_unit = 3e7;
// PoCL compiles a kernel anew for grids of 65,536 or more.
constexpr double most_cpu_tasks = 30000;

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

KernelConfig config_for(const Device& device, KernelForm form, Precision precision, bool double_storage) {
    const DeviceProperties& properties = device.properties();
    KernelConfig config{
        .precision = precision, .double_storage = double_storage, .constant_memory = properties.constant_memory};
    if (form == KernelForm::Vector || (form == KernelForm::Automatic && device.is_cpu() && !device.is_gpu())) {
        const std::size_t native =
            precision == Precision::Double ? properties.double_vector_width : properties.float_vector_width;
        config.lanes = std::bit_floor(std::clamp<std::size_t>(native, 4, SAS_PADDING));
    } else {
        config.group_size = std::bit_floor(std::min(gpu_group_size, properties.max_work_group_size));
    }
    return config;
}

double jobs_wanted(const Device& device, const KernelConfig& config, std::size_t points, std::size_t sets) {
    const auto units = static_cast<double>(device.properties().compute_units);
    const double workers = units * (device.is_cpu() ? static_cast<double>(config.lanes) : threads_per_unit);
    return workers / static_cast<double>(points * sets);
}

Schedule schedule(const Device& device, const KernelConfig& config, const Demand& demand, std::size_t points,
                  std::size_t sets) {
    const auto units = static_cast<double>(device.properties().compute_units);
    const auto group_size = static_cast<double>(config.group_size);
    const auto point_count = static_cast<double>(points);
    const auto set_count = static_cast<double>(sets);
    const double work = demand.evaluations * point_count;  // of one set, if every point were the dearest
    Schedule plan;

    // Work is uneven over q, so it is cut finer than there are workers.
    const double wanted = std::min(4 * jobs_wanted(device, config, points, sets), demand.jobs);
    plan.threads = std::bit_ceil(whole(wanted, group_size));
    const auto threads = static_cast<double>(plan.threads);
    double portions = std::max(wanted / threads, demand.evaluations / threads / evaluations_per_thread);
    // One vector of the highest q can be half of a short curve's work.
    const bool few_vectors = point_count * set_count < 32 * units * static_cast<double>(config.lanes);
    if (config.group_size == 1 && few_vectors && demand.evaluations > 1000) portions = std::max(portions, units);
    portions =
        std::max(std::min(portions, demand.jobs / threads), demand.mean_points / group_size / evaluations_per_thread);
    plan.portions = whole(portions, std::min(most_portions, most_sums / (point_count * set_count)));
    const double copies = set_count * static_cast<double>(plan.portions);

    const double blocks = std::ceil(point_count * threads / (group_size * static_cast<double>(config.lanes)));
    double groups = blocks;
    if (config.group_size == 1) {
        // A task costs as much to start as a few thousand evaluations.
        const double task_work = work / static_cast<double>(plan.portions);
        groups = std::min(task_work / 4000, std::max(most_cpu_tasks / copies - 1, task_work / 1e7));
    }
    plan.groups = whole(groups, blocks);
    plan.shuffle = coprime_step(plan.groups);
    plan.tasks = sets * plan.portions * (plan.groups + 1);

    const double budget = units * (device.is_cpu() ? evaluations_per_core : evaluations_per_gpu_unit);
    const double all_work = set_count * (work + 10 * demand.mean_points);
    const auto tasks = static_cast<double>(plan.tasks);
    plan.first_launch = whole(std::max(tasks * budget / all_work, units), tasks);
    return plan;
}

}  // namespace clprog::sas::detail
