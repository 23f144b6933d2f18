#include "plan/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <cmath>
#include <utility>

#include "codegen/kernel_source.hpp"
#include "limits.hpp"
#include "plan/layout.hpp"
#include "plan/size_ranges.hpp"
#include "plan/view.hpp"
#include "quadrature/polar_rules.hpp"

namespace clprog::sas::detail {
namespace {

std::size_t sizes_start(const Definition& model) {
    return SAS_RECORD_LENGTH + model.entries.size() + model.factors.size();
}

std::size_t view_start(const Definition& model) { return sizes_start(model) + SAS_SIZE_LENGTH * model.sizes.size(); }

double as_number(std::size_t count) { return static_cast<double>(count); }

// Returns where the ladder's first rung is in the tables.
std::size_t add_ladder(StagePlan& stage, const std::shared_ptr<const Ladder>& ladder) {
    const auto [place, is_new] = stage.ladders.try_emplace(ladder, stage.tables.size());
    if (!is_new) return place->second;
    std::size_t start = stage.tables.size() + SAS_RUNG_LENGTH * ladder->rungs.size();
    for (const auto& [frequency, with_growth, rule] : ladder->rungs) {
        stage.tables.insert(stage.tables.end(), {frequency, with_growth, as_number(start), as_number(rule.size())});
        start += SAS_NODE_LENGTH * rule.size();
    }
    for (const auto& rung : ladder->rungs) {
        double so_far = 0;
        for (const auto& [x, weight] : rung.rule)
            stage.tables.insert(stage.tables.end(), {x, weight, weight / (so_far += weight)});
    }
    return place->second;
}

// Writes one model's record for one set, and works out what it demands.
class RecordWriter {
public:
    RecordWriter(const Expression& expression, const Component& component, const ParameterSet& settings,
                 Distributions& distributions, const PlanInputs& inputs, StagePlan& stage, std::span<double> record)
        : expression_(expression),
          component_(component),
          model_(*component.model),
          settings_(settings),
          distributions_(distributions),
          inputs_(inputs),
          stage_(stage),
          record_(record),
          ranges_(expression, component, settings, distributions),
          extent_(ranges_.most(model_.extent, 0)) {}

    Demand write(std::vector<std::string>& warnings) {
        for (std::size_t slot = 0; slot < model_.entries.size(); ++slot) {
            record_[SAS_RECORD_LENGTH + slot] = settings_[component_.entries[slot]];
        }
        write_validity();
        if (is_averaged(model_, inputs_.pattern)) write_average();
        if (inputs_.pattern && sees_direction(model_)) write_view();
        std::vector<double> counts(model_.sizes.size(), 1);
        for (std::size_t size = 0; size < counts.size(); ++size) counts[size] = write_size(size, warnings);
        choose_inner_sizes(counts);
        check_limits();
        return demand_;
    }

private:
    [[nodiscard]] std::span<double> size_fields(std::size_t size) const {
        return record_.subspan(sizes_start(model_) + SAS_SIZE_LENGTH * size, SAS_SIZE_LENGTH);
    }

    [[nodiscard]] bool is_tied(std::size_t size) const {
        return record_[SAS_RECORD_MAY_BE_INVALID] != 0 && model_.valid->reads(model_.entries[model_.sizes[size]].spec);
    }

    void write_validity() {
        if (!model_.valid) return;
        const Interval holds = ranges_.bound(*model_.valid);
        if (holds.high == 0) throw InputError(fmt::format("{} needs {}", model_.info.name, model_.valid->text()));
        record_[SAS_RECORD_MAY_BE_INVALID] = holds.low == 0 ? 1 : 0;
    }

    void write_average() {
        const double margin = record_[SAS_RECORD_MARGIN] = harmonic_margin(inputs_.tolerance);
        const auto degree = [&](const std::optional<Formula>& formula, SasRecord field) {
            record_[field] = ranges_.most(formula, extent_);
            return highest_degree(inputs_.largest_q * extent_, inputs_.largest_q * record_[field], margin);
        };
        record_[SAS_RECORD_EXTENT] = extent_;
        demand_.rings = std::floor(degree(model_.polar_extent, SAS_RECORD_POLAR_EXTENT) / 4) + 1;
        demand_.jobs = demand_.rings;
        if (model_.symmetry != Symmetry::Triaxial) return;
        const Interval mirrors = model_.mirrors ? ranges_.bound(*model_.mirrors) : Interval{2, 2};
        record_[SAS_RECORD_MIRRORS] = mirrors.low == mirrors.high ? std::max(mirrors.low, 0.5) : 2;
        record_[SAS_RECORD_AZIMUTH_PHASE] = ranges_.most(model_.azimuth_phase, 0);
        const double around =
            degree(model_.azimuth_extent, SAS_RECORD_AZIMUTH_EXTENT) + record_[SAS_RECORD_AZIMUTH_PHASE];
        nodes_ = 1 + around / (2 * record_[SAS_RECORD_MIRRORS]);
    }

    void write_view() {
        const std::span<double> view = record_.subspan(view_start(model_));
        if (model_.magnetic) {
            write_spins(expression_, component_, settings_, view);
            if (model_.contrasts.empty()) channels_ = view[SAS_VIEW_CHANNEL_COUNT];
        }
        if (!is_jittered(model_, inputs_.pattern)) return;
        const double phase = inputs_.largest_q * extent_;
        const double degree = highest_degree(phase, phase, harmonic_margin(inputs_.tolerance));
        write_axes(component_, settings_, view);
        write_jitter(expression_, component_, settings_, distributions_, degree, view, stage_.tables);
        demand_.jobs = view[SAS_VIEW_JITTER + 1] * view[SAS_VIEW_JITTER + 3];
        nodes_ = view[SAS_VIEW_JITTER + 5];
        grid_ *= demand_.jobs * nodes_;
    }

    // Returns the most nodes that the size takes at any point.
    double write_size(std::size_t size, std::vector<std::string>& warnings) {
        Distribution distribution = ranges_.sizes()[size];
        if (!distribution.ladder) return 1;
        const std::size_t slot = model_.sizes[size];
        const std::size_t parameter = component_.entries[slot];
        const ParameterSpec& row = model_.specs[model_.entries[slot].spec];
        const Spread& spread = *settings_.spread(parameter);
        const double stretch = ranges_.most(row.stretch, 0);
        const bool smooth = row.stretch && std::isfinite(stretch) && !is_tied(size);
        if (!spread.count && spread.table == nullptr) {
            const ParameterInfo& info = expression_.parameters()[parameter];
            // With no promise of smoothness, take twice the particle's own rate and a hundred or so points more.
            const double rate = smooth ? stretch : 2 * extent_ / distribution.range().high;
            const double frequency = inputs_.largest_q * rate + (smooth ? 0 : 32 / distribution.width);
            distribution = distributions_.get(spread, info, settings_[parameter], frequency);
            if (is_tied(size) || (!smooth && info.units != "Ang")) {
                warnings.push_back(fmt::format(
                    "the model may jump as {} varies, so its continuous distribution may miss the tolerance",
                    info.name));
            }
        }
        const Ladder& ladder = *distribution.ladder;
        if (ladder.whole().size() == 1) {
            record_[SAS_RECORD_LENGTH + slot] = distribution.range().low;
            return 1;
        }
        const std::span<double> fields = size_fields(size);
        const std::size_t first = add_ladder(stage_, distribution.ladder);
        fields[SAS_SIZE_WHOLE] = as_number(first + SAS_RUNG_LENGTH * (ladder.rungs.size() - 1));
        fields[SAS_SIZE_LADDER] = smooth ? as_number(first) : fields[SAS_SIZE_WHOLE];
        fields[SAS_SIZE_CENTRE] = distribution.centre;
        fields[SAS_SIZE_WIDTH] = distribution.width;
        fields[SAS_SIZE_STRETCH] = smooth ? stretch * distribution.width : 0;
        // A table has no centre, and so no rate of growth to go by.
        const double growth = fields[SAS_SIZE_GROWTH] = 6 * distribution.width / std::abs(distribution.centre);
        const bool whole_means = !smooth || record_[SAS_RECORD_RADIUS_MODE] > 0;
        demand_.mean_points *= as_number((whole_means ? ladder.whole() : ladder.rule_for(0, 1.001 * growth)).size());
        // The kernel rounds differently, and must not find a longer rule than is allowed for here.
        const double frequency = 1.001 * inputs_.largest_q * fields[SAS_SIZE_STRETCH];
        return as_number((smooth ? ladder.rule_for(frequency, 1.001 * growth) : ladder.whole()).size());
    }

    // Each factor sums over the longest of its own sizes, unless spreading that over idle workers is the better use.
    void choose_inner_sizes(const std::vector<double>& counts) {
        const std::span<double> inner =
            record_.subspan(SAS_RECORD_LENGTH + model_.entries.size(), model_.factors.size());
        std::ranges::fill(inner, -1);
        const auto count_of = [&](double size) { return size < 0 ? 1 : counts[static_cast<std::size_t>(size)]; };
        double outer = 1;
        for (std::size_t size = 0; size < counts.size(); ++size) {
            outer *= counts[size];
            const auto factor = counts[size] > 1 ? model_.owner(model_.entries[model_.sizes[size]].spec) : std::nullopt;
            if (factor && !is_tied(size) && counts[size] > count_of(inner[*factor])) inner[*factor] = as_number(size);
        }
        for (const double size : inner) outer /= count_of(size);
        double& longest = *std::ranges::max_element(inner, {}, count_of);
        const bool alone = std::ranges::count_if(inner, [](double size) { return size >= 0; }) == 1;
        // In an average, only the highest q have all these jobs, and their workers would finish last.
        const bool idle = outer * demand_.jobs <= (demand_.rings > 0 ? 2 : 0.5) * inputs_.jobs_wanted;
        if (idle && (alone || count_of(longest) > 256)) {
            outer *= count_of(longest);
            longest = -1;
        }
        double calls = 0;
        for (const double size : inner) {
            calls += count_of(size);
            if (size >= 0) size_fields(static_cast<std::size_t>(size))[SAS_SIZE_IS_INNER] = 1;
        }
        const bool own_average = model_.own_average && !is_jittered(model_, inputs_.pattern);
        grid_ = std::max({grid_, outer, demand_.mean_points});
        demand_.jobs *= outer;
        demand_.evaluations =
            demand_.jobs * channels_ * nodes_ * (calls * model_.cost + (own_average ? model_.own_average_cost : 0));
    }

    void check_limits() const {
        const auto check = [&](double needed, double limit, std::string_view what) {
            if (needed <= limit) return;
            throw InputError(fmt::format("{} would need {:.3g} {} to reach q = {:.3g}; the limit is {:.3g}",
                                         model_.info.name, needed, what, inputs_.largest_q, limit));
        };
        check(demand_.rings, limits::polar_order, "polar angles");
        if (demand_.rings > 0) check(extent_, limits::extent, "Å of extent");
        check(grid_, limits::dispersity_grid, "points in its dispersity grid");
        check(demand_.evaluations * inputs_.point_count, limits::evaluations, "evaluations");
        check(as_number(stage_.tables.size()), as_number(Plan::most_table_entries), "table entries");
    }

    const Expression& expression_;
    const Component& component_;
    const Definition& model_;
    const ParameterSet& settings_;
    Distributions& distributions_;
    const PlanInputs& inputs_;
    StagePlan& stage_;
    std::span<double> record_;
    SizeRanges ranges_;
    double extent_;
    Demand demand_;
    double nodes_ = 1;  // around a ring
    double channels_ = 1;
    double grid_ = 1;
};

}  // namespace

Plan::Plan(const Expression& expression, Distributions& distributions, const PlanInputs& inputs)
    : expression_(expression), distributions_(distributions), inputs_(inputs) {
    for (const Component& component : expression.components()) {
        const Definition& model = *component.model;
        stages_.push_back({.record_start = row_length_});
        row_length_ += view_start(model) + (inputs.pattern ? SAS_VIEW_LENGTH + 3 * model.slds.size() : 0);
    }
}

std::vector<std::string> Plan::add(const ParameterSet& settings) {
    std::vector<std::string> warnings;
    std::vector<double> row(row_length_);
    write_row(settings, row, warnings);
    rows_.insert(rows_.end(), row.begin(), row.end());
    return warnings;
}

std::size_t Plan::size() const {
    std::size_t total = rows_.size();
    for (const StagePlan& stage : stages_) total += stage.tables.size();
    return total;
}

void Plan::write_row(const ParameterSet& settings, std::span<double> row, std::vector<std::string>& warnings) {
    row[0] = inputs_.with_background ? settings[Expression::background] : 0;
    for (const Summand& summand : expression_.summands()) {
        double scale = settings[Expression::scale] * settings.value_or(summand.scale, 1);
        for (const Part& part : summand.parts) {
            StagePlan& stage = stages_[part.particle];
            const std::span<double> record = row.subspan(stage.record_start);
            const bool beta = settings.value_or(part.structure_factor_mode, 0) != 0;
            if (beta && inputs_.pattern) throw InputError("the beta approximation is for 1D curves, not 2D patterns");
            record[SAS_RECORD_SCALE] = std::exchange(scale, 1) * settings.value_or(part.volume_fraction, 1);
            record[SAS_RECORD_BETA] = beta ? 1 : 0;
            record[SAS_RECORD_RADIUS_MODE] =
                inputs_.form_factor_mode ? *inputs_.form_factor_mode : settings.value_or(part.radius_effective_mode, 0);
            stage.keeps_amplitude = stage.keeps_amplitude || beta || inputs_.form_factor_mode;
        }
    }
    for (std::size_t index = 0; index < stages_.size(); ++index) {
        StagePlan& stage = stages_[index];
        const Demand demand = RecordWriter(expression_, expression_.components()[index], settings, distributions_,
                                           inputs_, stage, row.subspan(stage.record_start))
                                  .write(warnings);
        stage.demand = {std::max(stage.demand.rings, demand.rings), std::max(stage.demand.jobs, demand.jobs),
                        std::max(stage.demand.evaluations, demand.evaluations),
                        std::max(stage.demand.mean_points, demand.mean_points)};
    }
}

}  // namespace clprog::sas::detail
