#include "device/dispatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>

namespace clprog::sas::detail {
namespace {

uint checked_word(std::size_t value) {
    if (value <= UINT32_MAX) return word(value);
    throw InputError(fmt::format("the evaluation needs an array of {}; the limit is 2^32", value));
}

void assign_schedule(const Schedule& schedule, SasWork& work) {
    work.out_portions = word(schedule.portions);
    work.threads = word(schedule.threads);
    work.groups = word(schedule.groups);
    work.shuffle = word(schedule.shuffle);
}

}  // namespace

Dispatcher::Dispatcher(const Expression& expression, bool pattern, std::vector<Machine> machines)
    : machines_(std::move(machines)), stages_(machines_.size()) {
    const std::vector<StagePlace> places = stage_places(expression, pattern);
    for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
        stages_[stage].record = word(places[stage].record);
        stages_[stage].orders = word(places[stage].orders);
    }
    for (const Summand& summand : expression.summands()) {
        stages_[summand.scatterers.back().particle].ends_summand = 1;
        for (const Scatterer& scatterer : summand.scatterers) {
            if (!scatterer.structure) continue;
            stages_[scatterer.particle].structure = word(*scatterer.structure + 1);
            stages_[*scatterer.structure].particles = word(scatterer.particle + 1);
        }
    }
}

void Dispatcher::begin_pass(const Pass& pass) {
    pass_ = pass;
    is_placed_.clear();
    lasting_sums_ = 0;
    set_ups_.assign(stages_.size(), 0);
}

const Dispatch& Dispatcher::lay_out(const Round& round, const Plan& plan, std::span<const uint> slots) {
    const std::size_t count = round.sets.size();
    const std::size_t stages = stages_.size();
    is_placed_.resize(plan.slots().size());
    placed_.resize(plan.slots().size() * stages);
    last_.assign(stages, {});
    sets_.resize(count);
    works_.resize(count * stages);
    dispatch_ = {
        .words = std::move(dispatch_.words), .stages = std::vector<Dispatch::Stage>(stages), .sums = lasting_sums_};

    for (uint number = 0; number < count; ++number) {
        const Assignment& assigned = round.sets[number];
        const uint slot = slots[assigned.set];
        const Plan::Slot& planned = plan.slots()[slot];
        sets_[number] = {.numbers = checked_word(planned.part_start.record),
                         .indices = word(planned.part_start.orders),
                         .records = word(planned.set->place.record),
                         .orders = word(planned.set->place.orders),
                         .slot = slot,
                         .is_fresh = !is_placed_[slot],
                         .points = assigned.points,
                         .point_count = assigned.point_count,
                         .first_block = word(dispatch_.points / SAS_BLOCK),
                         .curve = assigned.curve,
                         .report = word(pass_.report_start(assigned.set)),
                         .result = word(pass_.result_start(assigned.set)),
                         .leaves = assigned.leaves,
                         .leaf_count = assigned.leaf_count,
                         .member = assigned.member,
                         .hankel = assigned.hankel,
                         .rescattered = assigned.rescattered};
        dispatch_.points += assigned.point_count;
        if (is_placed_[slot]) continue;
        is_placed_[slot] = dispatch_.has_fresh_sets = true;
        for (std::size_t stage = 0; stage < stages; ++stage) {
            place_lasting(planned.stages[stage], stage, number, placed_[slot * stages + stage]);
        }
    }
    lasting_sums_ = dispatch_.sums;
    for (std::size_t stage = 0; stage < stages; ++stage) {
        for (std::size_t number = 0; number < count; ++number) {
            const SasSet& set = sets_[number];
            place_points(plan.slots()[set.slot].stages[stage], stage, set,
                         works_[stage * count + number] = placed_[set.slot * stages + stage]);
        }
        stages_[stage].tasks = checked_word(dispatch_.stages[stage].tasks);
        dispatch_.stages[stage].set_ups = set_ups_[stage];
        checked_word(count * dispatch_.stages[stage].most_set_ups);
    }

    const SasRound header{word(count), word(stages), checked_word(dispatch_.points) / SAS_BLOCK, std::holds_alternative<DirectRound>(round.kind)};
    dispatch_.words.clear();
    append_words(dispatch_.words, &header);
    append_words(dispatch_.words, stages_.data(), stages);
    append_words(dispatch_.words, sets_.data(), count);
    append_words(dispatch_.words, works_.data(), works_.size());
    if (const auto* panels = std::get_if<PanelRound>(&round.kind)) {
 append_words(dispatch_.words, panels->leaves.data(), panels->leaves.size());
}
    return dispatch_;
}

// The set-ups, the means, the list of species, and the table if there is one.
void Dispatcher::place_lasting(const PlannedStage& planned, std::size_t stage, uint set, SasWork& work) {
    const bool has_table = planned.table_points > 0;
    const Schedule shares = schedule_for(planned, stage, has_table ? planned.table_points : sets_[set].point_count);
    assign_schedule(shares, work);
    work.mean_portions = word(shares.mean_portions);
    work.means = allocate(shares.mean_portions * SAS_MEANS_LENGTH);
    work.species = allocate(static_cast<std::size_t>(planned.demand.species) * SAS_SPECIES_LENGTH);
    work.set_ups = word(planned.set_ups);
    work.prepared = checked_word(std::exchange(set_ups_[stage], set_ups_[stage] + planned.set_ups));
    dispatch_.stages[stage].most_set_ups = std::max(dispatch_.stages[stage].most_set_ups, planned.set_ups);
    if (!has_table) return;
    const std::size_t length = (planned.keeps_amplitude ? 2 : 1) * planned.table_points;
    work.out = allocate(shares.portions * length + planned.table_coefficients);
    dispatch_.stages[stage].new_tables.push_back(
        {set, work.out, word(length), work.out_portions, planned.table_coefficients});
}

// The values at this round's points, and the tasks.
void Dispatcher::place_points(const PlannedStage& planned, std::size_t stage, const SasSet& set, SasWork& work) {
    Dispatch::Stage& launch = dispatch_.stages[stage];
    const bool has_table = planned.table_points > 0;
    if (!has_table && !set.is_fresh) assign_schedule(schedule_for(planned, stage, set.point_count), work);
    const auto species = static_cast<std::size_t>(planned.demand.species);
    const std::size_t length = std::size_t{planned.keeps_amplitude ? 2U : 1U} * set.point_count;
    work.portions = has_table || species > 0 ? 1 : work.out_portions;
    work.sums = allocate(work.portions * length);
    if (!has_table) work.out = species > 0 ? allocate(species * length) : work.sums;
    launch.most_species = std::max(launch.most_species, species);
    launch.has_tables = launch.has_tables || has_table;
    work.first_task = word(launch.tasks);
    if (set.is_fresh) {
        launch.tasks += work.mean_portions;
        launch.evaluations += planned.mean_evaluations();
    }
    if (has_table && !set.is_fresh) return;
    launch.tasks += std::size_t{work.groups} * work.out_portions;
    launch.evaluations +=
        planned.evaluations_at(set.point_count);
    dispatch_.standard_rings = std::max(dispatch_.standard_rings, planned.standard_rings);
}

Schedule Dispatcher::schedule_for(const PlannedStage& planned, std::size_t stage, std::size_t points) {
    LastSchedule& last = last_[stage];
    if (last.points != points || last.demand != planned.demand) {
        last = {planned.demand, points,
                schedule(machines_[stage], planned.demand, points, pass_.company, sets_.size())};
    }
    return last.schedule;
}

// In whole blocks, so that vectors are aligned.
uint Dispatcher::allocate(std::size_t length) {
    length = padded(length);
    checked_word(dispatch_.sums + length);
    return word(std::exchange(dispatch_.sums, dispatch_.sums + length));
}

}  // namespace clprog::sas::detail
