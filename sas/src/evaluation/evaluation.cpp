#include "evaluation/evaluation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <numeric>
#include <ranges>

#include "device/tuning.hpp"
#include "workers.hpp"

namespace clprog::sas::detail {
namespace {

// A pass ends at whichever of these comes first.
constexpr std::size_t most_sets = 4096;
constexpr std::size_t most_results = std::size_t{1} << 22;
constexpr double most_numbers = 1 << 23;  // of its plan, and of its first samplings
// Refinement may take the plan this far.
constexpr std::size_t largest_plan = std::size_t{1} << 27;

// What rounding alone may do to a result in single precision.
constexpr double single_noise = 2e-4;

Samplers& samplers_of(Engine& engine, const Call& call) {
    if (call.wants_means && engine.unsmeared.empty()) engine.unsmeared.push_back(unsmeared_sampler(engine.points));
    return call.wants_means ? engine.unsmeared : engine.samplers;
}

Allowance allowance_for(const Engine& engine, const Samplers& samplers) {
    const double tolerance = std::max(engine.options.tolerance, engine.pipeline.is_double() ? 1e-11 : single_noise);
    if (samplers.empty() || !samplers[0]->smears()) {
        return {tolerance, tolerance, engine.pipeline.is_double() ? 1e-100 : smeared_noise};
    }
    return {std::max(tolerance, resolution_target), std::max(tolerance, resolution_promise), smeared_noise};
}

}  // namespace

Evaluation::Evaluation(Engine& engine, Call call)
    : engine_(engine),
      call_(std::move(call)),
      samplers_(samplers_of(engine, call_)),
      inputs_{.pattern = engine.is_pattern(),
              .with_background = !engine.is_spin_echo(),
              .double_precision = engine.pipeline.is_double(),
              .tolerance = engine.options.tolerance,
              .cutoff = engine.options.cutoff,
              .rate = engine.pipeline.machine().rate(),
              .workers = engine.pipeline.machine().workers(),
              .widths_vary = call_.widths_vary,
              .keeps_amplitudes = call_.wants_means,
              .radius_mode = call_.radius_mode},
      allowance_(allowance_for(engine, samplers_)),
      progress_(engine.options),
      waiting_(call_.outcomes.size()) {
    std::iota(waiting_.rbegin(), waiting_.rend(), std::size_t{0});
    start_pass();
    while (!waiting_.empty()) {
        finish_pass();
        const double left = static_cast<double>(waiting_.size()) / static_cast<double>(call_.outcomes.size());
        progress_.report(1 - left, [this] { return remedy(); });
        start_pass();
    }
}

void Evaluation::finish() {
    finish_pass();
    if (call_.when_finished) call_.when_finished();
}

void Evaluation::start_pass() {
    // SESANS has one more row than points.
    const std::size_t length = padded(engine_.point_count + (engine_.is_spin_echo() ? 1 : 0));
    const std::size_t count =
        std::min(waiting_.size(), std::clamp<std::size_t>(most_results / (length + 1), 1, most_sets));
    states_.clear();
    states_.resize(count);
    requests_.assign(count, {});
    slots_.resize(count);
    Sets all(count);
    for (uint set = 0; set < count; ++set) {
        states_[all[set] = set].number = waiting_.back();
        waiting_.pop_back();
    }
    inputs_.company = call_.independent ? tuning::usual_company : static_cast<double>(count);
    engine_.plan.clear();
    running_ = plan(all);
    for (const SetState& state : std::views::reverse(states_)) {
        if (state.stage == SetState::Stage::Deferred) waiting_.push_back(state.number);
    }
    engine_.pipeline.begin_pass({count, length, inputs_.company}, call_.data, engine_.point_count);
    for (const auto& sampler : samplers_) sampler->begin_pass(count, call_.independent);
    admit(running_);
    run(running_);
}

void Evaluation::finish_pass() {
    // A sampling is reviewed only once the sums are right, and with all the sets that share it.
    Sets checked;
    while (!running_.empty()) {
        const Sets alive = without_failures(running_);
        running_ = check_sums(alive);
        std::ranges::set_difference(alive, running_, std::back_inserter(checked));
        if (running_.empty()) running_ = review(std::exchange(checked, {}));
        run(running_);
    }
    for (uint set = 0; set < states_.size(); ++set) deliver(set);
}

// Returns the sets that have a new slot.
Evaluation::Sets Evaluation::plan(const Sets& sets) {
    if (sets.empty()) return {};
    const std::size_t parts = std::max<std::size_t>(sets.size() / tuning::sets_per_part, 1);
    while (engine_.planners.size() < parts) engine_.planners.emplace_back(engine_.expression);
    share_out(parts, [&](std::size_t part) {
        const std::size_t first = sets.size() * part / parts;
        plan_part(engine_.planners[part], std::span(sets).subspan(first, sets.size() * (part + 1) / parts - first),
                  most_numbers / static_cast<double>(parts));
    });
    Sets planned;
    planned.reserve(sets.size());
    for (const uint set : sets) {
        SetState& state = states_[set];
        if (state.stage == SetState::Stage::Unplannable && state.convergence)
            state.convergence->give_up(engine_.plan[slots_[set]]);
        if (state.stage != SetState::Stage::Planned) continue;
        slots_[set] = word(engine_.plan.slots().size() + planned.size());
        planned.push_back(set);
    }
    for (std::size_t part = 0; part < parts; ++part) engine_.plan.take(engine_.planners[part]);
    if (!planned.empty()) engine_.pipeline.upload(engine_.plan);
    return planned;
}

// New sets that do not fit in `room` wait for the next pass. A set that cannot be planned again keeps its old plan.
void Evaluation::plan_part(Planner& planner, std::span<const uint> sets, double room) {
    using Stage = SetState::Stage;
    planner.begin(inputs_);
    ParameterSet parameters(engine_.expression, {});
    SizeRanges ranges;
    double points = 0;
    for (const uint set : sets) {
        SetState& state = states_[set];
        Request& request = requests_[set];
        const bool is_new = state.stage == Stage::New;
        state.stage = is_new ? Stage::Deferred : Stage::Unplannable;
        if (is_new ? static_cast<double>(planner.size()) + points > room
                   : planner.size() + engine_.plan.size().record > largest_plan) {
            continue;
        }
        try {
            if (!call_.load(state.number, parameters)) {
                refuse(set, {Outcome::Fault::OutsideLimits});
                continue;
            }
            if (samplers_.empty()) {
                state.stage = Stage::Refused;  // which leaves its outcome as it is: there is nothing to evaluate
                continue;
            }
            if (is_new && samplers_[0]->needs_scales()) {
                request.scales = length_scales_of(engine_.expression, parameters, inputs_.pattern, ranges).rounded();
                if (engine_.is_spin_echo())
                    request.smallest_feature = smallest_feature(engine_.expression, parameters, ranges);
            }
            state.sampler =
                std::ranges::find_if(samplers_, [&](const auto& one) { return one->suits(request.scales); })->get();
            const Reach reach = state.sampler->reach(request);
            const PlannedSet& planned =
                planner.add(parameters, reach, state.convergence ? state.convergence->effort() : Effort{});
            request.point_cost = planned.point_cost;
            request.points = reach.points;
            points += reach.points * (1 + planned.species);
            state.stage = Stage::Planned;
        } catch (const InputError& error) {
            if (is_new) refuse(set, {.fault = Outcome::Fault::Worded, .messages = {error.what()}});
        }
    }
}

template <class Use>
void Evaluation::for_each_sampler(const Sets& sets, Use use) {
    for (const auto& sampler : samplers_) {
        Sets its_sets = sets;
        if (samplers_.size() > 1)
            std::erase_if(its_sets, [&](uint set) { return states_[set].sampler != sampler.get(); });
        if (!its_sets.empty()) use(*sampler, its_sets);
    }
}

void Evaluation::admit(const Sets& sets) {
    for_each_sampler(sets, [&](Sampler& sampler, const Sets& its_sets) { sampler.admit(its_sets, requests_); });
}

void Evaluation::run(const Sets& sets) {
    for_each_sampler(sets, [&](Sampler& sampler, const Sets& its_sets) {
        const std::vector<Round> rounds = sampler.rounds(its_sets);
        const auto all = static_cast<double>(call_.outcomes.size());
        const double share = static_cast<double>(its_sets.size()) / all / static_cast<double>(rounds.size());
        double done = 1 - static_cast<double>(waiting_.size() + its_sets.size()) / all;
        for (const Round& round : rounds) {
            engine_.pipeline.run(round, engine_.plan, slots_, [&](double fraction) {
                progress_.report(done + share * fraction, [this] { return remedy(); });
            });
            done += share;
        }
    });
}

Evaluation::Sets Evaluation::without_failures(const Sets& sets) {
    Sets alive = sets;
    std::erase_if(alive, [&](uint set) {
        const auto failure = static_cast<std::size_t>(engine_.pipeline.report(set, SAS_REPORT_FAILURE));
        // A form factor is that of the first stage alone.
        if (failure == 0 || (call_.radius_mode && failure >= SAS_FAILURES_PER_STAGE)) return false;
        refuse(set, {Outcome::Fault::Failed, failure});
        return true;
    });
    return alive;
}

// Returns the sets that must run again with longer rules.
Evaluation::Sets Evaluation::check_sums(const Sets& sets) {
    Sets raised;
    for (const uint set : sets) {
        const PlannedSet& planned = engine_.plan[slots_[set]];
        const double radius_error = engine_.pipeline.report(set, SAS_REPORT_RADIUS_ERROR);
        if (!states_[set].convergence) {
            if (!Convergence::is_needed(radius_error, planned, allowance_)) continue;
            states_[set].convergence = std::make_unique<Convergence>();
        }
        Convergence& convergence = *states_[set].convergence;
        if (convergence.check_radius(radius_error, planned, allowance_)) {
            raised.push_back(set);
        } else if (convergence.needs_values(planned)) {
            std::vector<double> values = engine_.pipeline.result(set, engine_.point_count);
            if (convergence.check_values(std::move(values), planned, allowance_)) raised.push_back(set);
        }
    }
    return plan(raised);
}

// Returns the sets that must run again on another sampling.
Evaluation::Sets Evaluation::review(Sets sets) {
    if (!std::ranges::is_sorted(sets)) std::ranges::sort(sets);
    Review review;
    for_each_sampler(
        sets, [&](Sampler& sampler, const Sets& its_sets) { sampler.review(its_sets, engine_.pipeline, review); });
    for (Finding& finding : review.findings) act_on(std::move(finding));
    Sets further;
    for (const auto& [extension, otherwise] : review.further) {
        requests_[further.emplace_back(otherwise.set)].extension = extension;
    }
    further = plan(further);
    admit(further);
    for (auto& [extension, otherwise] : review.further) {
        if (states_[otherwise.set].stage != SetState::Stage::Planned) act_on(std::move(otherwise));
    }
    review.again.insert(review.again.end(), further.begin(), further.end());
    std::ranges::sort(review.again);
    return std::move(review.again);
}

void Evaluation::act_on(Finding finding) {
    if (finding.refuses) {
        refuse(finding.set, {.fault = Outcome::Fault::Worded, .messages = {std::move(finding.message)}});
    } else if (!finding.message.empty()) {
        call_.outcomes[states_[finding.set].number].messages.push_back(std::move(finding.message));
    }
}

Properties Evaluation::properties_of(uint set) {
    Properties properties;
    if (engine_.has_multiple_scattering()) properties["tau"] = engine_.pipeline.summary(set, SAS_SUMMARY_DEPTH);
    const PlannedStage* stage = engine_.plan.slots()[slots_[set]].stages;
    for (const Component& component : engine_.expression.components()) {
        if (const auto order = (stage++)->order_parameter) properties[component.prefix + "order_parameter"] = *order;
    }
    return properties;
}

void Evaluation::deliver(uint set) {
    const SetState& state = states_[set];
    if (state.stage == SetState::Stage::Deferred || state.stage == SetState::Stage::Refused) return;
    if (state.convergence)
        state.convergence->add_warnings(engine_.expression, engine_.plan[slots_[set]],
                                        call_.outcomes[state.number].messages);
    if (call_.data != nullptr) {
        call_.chi2[state.number] = engine_.pipeline.report(set, SAS_REPORT_CHI2);
        if (!std::isfinite(call_.chi2[state.number])) refuse(set, {Outcome::Fault::NotFinite});
    }
    const std::size_t count = engine_.point_count;
    std::span<double> values;
    if (!call_.results.empty()) {
        values = call_.results[state.number].intensity = engine_.pipeline.result(set, count);
        call_.results[state.number].properties = properties_of(set);
    }
    if (!call_.matrix.empty())
        engine_.pipeline.copy_result(set, values = call_.matrix.subspan(state.number * count, count));
    if (const auto point = first_not_finite(values)) refuse(set, {Outcome::Fault::NotFinite, point});
}

void Evaluation::refuse(uint set, Outcome outcome) {
    states_[set].stage = SetState::Stage::Refused;
    call_.outcomes[states_[set].number] = std::move(outcome);
}

std::string Evaluation::remedy() const {
    const PlannedSet* dearest = nullptr;
    for (std::size_t slot = 0; slot < engine_.plan.slots().size(); ++slot) {
        if (dearest == nullptr || engine_.plan[slot].cost > dearest->cost) dearest = &engine_.plan[slot];
    }
    std::string text = "fewer points, a lower highest q or smaller particles would shorten it";
    if (dearest == nullptr || !dearest->longest) return text;
    return fmt::format("{0}, and so would a narrower distribution of {1} or a short list for it ({1}_pd_n)", text,
                       engine_.expression.parameters()[*dearest->longest].name);
}

}  // namespace clprog::sas::detail
