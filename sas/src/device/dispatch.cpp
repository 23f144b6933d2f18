#include "device/dispatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>

#include "plan/layout.hpp"

namespace clprog::sas::detail {
namespace {

constexpr std::size_t staged_bytes = 8192;

std::uint32_t narrow(std::size_t value) {
    if (value > UINT32_MAX)
        throw InputError(fmt::format("the evaluation needs an array of {}; the limit is 2^32", value));
    return static_cast<std::uint32_t>(value);
}

std::uint32_t* fields_of(Dispatch& work, std::size_t stage) {
    return &work.layout[SAS_HEADER_LENGTH + SAS_STAGE_LENGTH * stage];
}

void mark_roles(const Expression& expression, Dispatch& work) {
    for (const Summand& summand : expression.summands()) {
        fields_of(work, summand.parts.back().particle)[SAS_STAGE_ENDS_SUMMAND] = 1;
        for (const Part& part : summand.parts) {
            if (!part.structure) continue;
            fields_of(work, part.particle)[SAS_STAGE_HAS_STRUCTURE] = 1;
            fields_of(work, *part.structure)[SAS_STAGE_IS_STRUCTURE] = 1;
        }
    }
}

}  // namespace

std::size_t staged_entries(const KernelConfig& config) {
    return config.group_size > 1 ? staged_bytes / (config.double_storage ? sizeof(double) : sizeof(float)) : 0;
}

Dispatch dispatch(const Expression& expression, const Plan& plan, const Device& device,
                  std::span<const KernelConfig> configs, std::size_t points) {
    const std::size_t sets = plan.set_count();
    Dispatch work{{narrow(sets), narrow(points), narrow(plan.row_length()), narrow(configs.size())}};
    work.layout.resize(SAS_HEADER_LENGTH + SAS_STAGE_LENGTH * configs.size());
    std::size_t tables = plan.rows().size();
    for (std::size_t number = 0; number < configs.size(); ++number) {
        const StagePlan& stage = plan.stages()[number];
        const Schedule& shares =
            work.schedules.emplace_back(schedule(device, configs[number], stage.demand, points, sets));
        std::uint32_t* fields = fields_of(work, number);
        fields[SAS_STAGE_RECORD] = narrow(stage.record_start);
        fields[SAS_STAGE_TABLES] = narrow(tables);
        fields[SAS_STAGE_STAGED] = narrow(std::min(stage.tables.size(), staged_entries(configs[number])));
        fields[SAS_STAGE_SUMS] = narrow(work.sums);
        fields[SAS_STAGE_SUMS_LENGTH] = narrow(SAS_PADDING + (stage.keeps_amplitude ? 2 : 1) * points);
        fields[SAS_STAGE_THREADS] = narrow(shares.threads);
        fields[SAS_STAGE_PORTIONS] = narrow(shares.portions);
        fields[SAS_STAGE_GROUPS] = narrow(shares.groups);
        fields[SAS_STAGE_SHUFFLE] = narrow(shares.shuffle);
        tables += stage.tables.size();
        work.sums += sets * shares.portions * fields[SAS_STAGE_SUMS_LENGTH];
        work.rings = std::max(work.rings, static_cast<std::size_t>(stage.demand.rings));
    }
    mark_roles(expression, work);
    return work;
}

}  // namespace clprog::sas::detail
