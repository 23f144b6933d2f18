#include "device/pipeline.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <clprog/clprog.hpp>
#include <clprog/sas/error.hpp>
#include <cmath>
#include <cstdint>

#include "codegen/kernel_source.hpp"
#include "device/dispatch.hpp"
#include "device/schedule.hpp"
#include "plan/layout.hpp"
#include "plan/plan.hpp"
#include "quadrature/polar_rules.hpp"

namespace clprog::sas::detail {
namespace {

using Index = std::uint32_t;

constexpr std::size_t most_sets = 4096;       // in one pass; more take several
constexpr std::size_t most_values = 1 << 22;  // likewise, for sets times points

Index index(std::size_t value) { return static_cast<Index>(value); }

// In small pages, first touching a large detector's result takes a fifth of a cheap evaluation.
void make_room(std::vector<double>& values, std::size_t count) {
    values.reserve(count);
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    void* start = values.data();
    std::size_t bytes = count * sizeof(double);
    if (std::align(huge_page, huge_page, start, bytes) == nullptr) return;
    madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
#endif
}

std::string failure_message(const Expression& expression, std::size_t status) {
    const Definition& model = *expression.components()[status / SAS_FAILURES_PER_STAGE].model;
    const std::size_t failure = status % SAS_FAILURES_PER_STAGE;
    if (failure == SAS_NO_VALID_POINT && model.valid) {
        return fmt::format("{} needs {}, which no point of the dispersity meets", model.info.name, model.valid->text());
    }
    if (failure == SAS_OVERFULL) {
        return fmt::format("{}: with their hollow cores, the particles would fill more than all space",
                           model.info.name);
    }
    const bool listed = model.failures && failure >= 1 && failure <= model.failures->size();
    return fmt::format("{}: {}", model.info.name,
                       listed ? (*model.failures)[failure - 1] : fmt::format("its set-up failed with {}", failure));
}

template <class Real>
class TypedPipeline final : public Pipeline {
public:
    TypedPipeline(const Expression& expression, const Context& context, Kind kind, Precision precision,
                  const EvaluatorOptions& options, Distributions& distributions)
        : expression_(expression),
          context_(context),
          kind_(kind),
          options_(options),
          distributions_(distributions),
          config_(
              config_for(context.device(), options.form, is_double ? Precision::Double : Precision::Single, is_double)),
          layout_(context),
          plan_(context),
          polar_table_(context),
          sums_(context),
          curves_(context),
          results_(context) {
        for (const Component& component : expression.components()) add_stage(*component.model, precision);
        const Program finishing(finishing_source(config_),
                                {.device = context, .build_options = build_options(config_)});
        combine_ = finishing.declare("sas_combine", Indices(), Input(), Input(), Output());
        smear_ = finishing.declare("sas_smear", Indices(), ArgScalar<Index>(), ArgScalar<Index>(), Indices(), Input(),
                                   Input(), Output());
    }

    std::unique_ptr<DeviceSampling> upload(const Sampling& sampling) override {
        auto points = std::make_unique<Points>(context_);
        points->count = sampling.q.size();
        points->padded = (points->count + SAS_PADDING - 1) / SAS_PADDING * SAS_PADDING;
        points->largest_q = std::ranges::max(sampling.q);
        points->row_count = sampling.row_count();
        points->in_panels = sampling.in_panels;
        std::vector<Real> coordinates;
        for (const auto* list : {&sampling.q, &sampling.qx, &sampling.qy}) {
            if (list->empty()) continue;
            coordinates.insert(coordinates.end(), list->begin(), list->end());
            coordinates.insert(coordinates.end(), points->padded - points->count, static_cast<Real>(list->back()));
        }
        points->q.upload(coordinates);
        points->rows.upload(sampling.rows);
        points->weights.upload(std::vector<Real>(sampling.weights.begin(), sampling.weights.end()));
        return points;
    }

    void run(const DeviceSampling& resident, std::span<SetState> states) override {
        const auto& points = static_cast<const Points&>(resident);
        const std::size_t pass_size = std::clamp<std::size_t>(most_values / points.padded, 1, most_sets);
        const PlanInputs inputs = inputs_for(points, std::min(states.size(), pass_size));
        for (std::size_t next = 0; next < states.size();) {
            const std::size_t first = next;
            Plan plan(expression_, distributions_, inputs);
            std::vector<SetState*> planned;
            for (; next < states.size() && planned.size() < pass_size && plan.size() < Plan::most_table_entries / 8;
                 ++next) {
                Result& result = *states[next].result;
                if (!result.error.empty()) continue;
                try {
                    result.warnings = plan.add(*states[next].settings);
                    planned.push_back(&states[next]);
                } catch (const InputError& error) {
                    result.error = error.what();
                }
            }
            if (planned.empty()) continue;
            const auto fraction = [&](std::size_t done) {
                return static_cast<double>(done) / static_cast<double>(states.size());
            };
            if (first > 0) report(fraction(first));
            sum_models(points, plan, {fraction(first), fraction(next)});
            finish(points, planned);
        }
    }

    FormFactor form_factor(const DeviceSampling& resident, const ParameterSet& settings, int radius_mode) override {
        const auto& points = static_cast<const Points&>(resident);
        PlanInputs inputs = inputs_for(points, 1);
        inputs.form_factor_mode = radius_mode;
        Plan plan(expression_, distributions_, inputs);
        plan.add(settings);
        sum_models(points, plan, {0, 1});

        const Index* stage = &layout_values_[SAS_HEADER_LENGTH];
        std::vector<double> total(stage[SAS_STAGE_SUMS_LENGTH]);
        std::vector<Real> portions(total.size() * stage[SAS_STAGE_PORTIONS]);
        sums_.download(portions);
        for (std::size_t i = 0; i < portions.size(); ++i) total[i % total.size()] += portions[i];
        const double weight = total[SAS_MEAN_WEIGHT];
        const auto failure =
            weight == 0 ? std::size_t{SAS_NO_VALID_POINT} : static_cast<std::size_t>(portions[SAS_MEAN_FAILURE]);
        if (failure != 0) throw InputError(failure_message(expression_, failure));
        for (double& value : total) value /= weight;
        const auto list = [&](std::size_t start) { return std::vector(&total[start], &total[start] + points.count); };
        const bool has_amplitude = expression_.components()[0].model->info.has_amplitude;
        return {has_amplitude ? list(SAS_PADDING + points.padded) : std::vector<double>(), list(SAS_PADDING),
                total[SAS_MEAN_FORM_VOLUME], total[SAS_MEAN_SHELL_VOLUME], total[SAS_MEAN_RADIUS]};
    }

private:
    static constexpr bool is_double = std::is_same_v<Real, double>;
    using Indices = ArgArray<Index, Access::Read>;
    using Input = ArgArray<Real, Access::Read>;
    using Output = ArgArray<Real, Access::ReadWrite>;

    struct Points : DeviceSampling {
        explicit Points(const Context& context) : q(context), weights(context), rows(context) {}

        DeviceArray<Real> q, weights;
        DeviceArray<Index> rows;
        std::size_t count = 0, padded = 0, row_count = 0;
        double largest_q = 0;
        bool in_panels = false;
    };

    void add_stage(const Definition& model, Precision asked) {
        KernelConfig config = config_for(context_.device(), options_.form, precision_for(model, asked), is_double);
        config.pattern = kind_ == Kind::Pattern && sees_direction(model);
        if (model.language == Language::Sasmodels) config.lanes = 1;
        const Program program(model_source(model, config),
                              {.device = context_, .build_options = build_options(config)});
        const ArgLocalMemory<Real> staged(std::max<std::size_t>(staged_entries(config), 1));
        const auto declare = [&](const auto& scratch) -> Kernel {
            return program.declare("sas_model", ArgScalar<Index>(), ArgScalar<Index>(), Indices(), Input(), Input(),
                                   Input(), staged, scratch, Output());
        };
        const std::size_t scratch = 2 * config.group_size;
        models_.push_back(config.precision == Precision::Double ? declare(ArgLocalMemory<double>(scratch))
                                                                : declare(ArgLocalMemory<float>(scratch)));
        configs_.push_back(config);
    }

    [[nodiscard]] PlanInputs inputs_for(const Points& points, std::size_t sets) const {
        return {.pattern = kind_ == Kind::Pattern,
                .with_background = kind_ != Kind::SpinEcho,
                .largest_q = points.largest_q,
                .point_count = static_cast<double>(points.count),
                .tolerance = options_.tolerance,
                .jobs_wanted = jobs_wanted(context_.device(), config_, points.padded, std::max<std::size_t>(sets, 1))};
    }

    void report(double fraction) const {
        if (options_.progress && !options_.progress(fraction)) throw Interrupted("the evaluation was interrupted");
    }

    static void reserve(DeviceArray<Real>& array, std::size_t size) {
        if (array.size() < size) array.resize(size);
    }

    // Uploads the plan, and its layout and polar rules if they have changed.
    std::vector<Schedule> upload_plan(const Points& points, const Plan& plan) {
        Dispatch work = dispatch(expression_, plan, context_.device(), configs_, points.padded);
        plan_values_.assign(plan.rows().begin(), plan.rows().end());
        for (const StagePlan& stage : plan.stages()) {
            plan_values_.insert(plan_values_.end(), stage.tables.begin(), stage.tables.end());
        }
        reserve(sums_, work.sums);
        polar_rules_.extend_to(work.rings);
        if (polar_table_.size() != polar_rules_.table().size()) {
            polar_table_.upload(std::vector<Real>(polar_rules_.table().begin(), polar_rules_.table().end()));
        }
        if (work.layout != layout_values_) {
            layout_.upload(work.layout);
            layout_values_ = std::move(work.layout);
        }
        plan_.upload(plan_values_);
        return std::move(work.schedules);
    }

    // `span` is the part of the whole call's progress that this plan stands for.
    void sum_models(const Points& points, const Plan& plan, Interval span) {
        const std::vector<Schedule> schedules = upload_plan(points, plan);
        double all_work = 0;
        for (const StagePlan& stage : plan.stages()) all_work += stage.demand.evaluations;
        double done = span.low;
        for (std::size_t number = 0; number < models_.size(); ++number) {
            const std::size_t group_size = configs_[number].group_size;
            const Schedule& shares = schedules[number];
            const auto launch = [&](std::size_t first, std::size_t count) {
                models_[number](Grid{count * group_size}.local(group_size), index(number), index(first), layout_, plan_,
                                points.q, polar_table_, keep, keep, sums_);
            };
            const double share = (span.high - span.low) * plan.stages()[number].demand.evaluations / all_work;
            if (shares.first_launch == shares.tasks) {
                launch(0, shares.tasks);
            } else {
                const auto progress = [&](std::size_t tasks, std::size_t total) {
                    report(done + share * static_cast<double>(tasks) / static_cast<double>(total));
                };
                run_in_slices(context_, shares.tasks, launch,
                              {.first_size = shares.first_launch, .progress = progress});
            }
            done += share;
        }
    }

    // A group's work-items take one state each. On a CPU a few work-items each take many, at `per_item` or more.
    [[nodiscard]] Grid grid_for(std::size_t states, std::size_t per_item) const {
        if (config_.group_size > 1) return Grid{states}.local(config_.group_size).round_up();
        const std::size_t most = 8 * context_.device().properties().compute_units;
        return Grid{std::clamp<std::size_t>(states / per_item, 1, most)}.local(1);
    }

    void finish(const Points& points, std::span<SetState* const> states) {
        const std::size_t sets = states.size();
        std::size_t length = points.padded + 1;
        reserve(curves_, sets * length);
        combine_(grid_for(sets * points.padded / config_.lanes, 512), layout_, plan_, sums_, curves_);
        if (points.row_count > 0) {
            length = (points.in_panels ? 2 : 1) * points.row_count + 1;
            reserve(results_, sets * length);
            smear_(grid_for(sets * points.row_count, 32), layout_, index(points.row_count),
                   index(points.in_panels ? 1 : 0), points.rows, points.weights, curves_, results_);
        }
        const std::size_t count = points.row_count > 0 ? points.row_count : points.count;
        const Real* values = read_back(points.row_count > 0 ? results_ : curves_, sets * length).data();
        for (SetState* state : states) {
            if (const auto status = static_cast<std::size_t>(values[length - 1]); status != 0) {
                state->result->error = failure_message(expression_, status);
            } else {
                make_room(state->result->intensity, count);
                state->result->intensity.assign(values, values + count);
                if (points.in_panels) state->errors.assign(values + count, values + 2 * count);
            }
            values += length;
        }
    }

    std::span<const Real> read_back(const DeviceArray<Real>& from, std::size_t size) {
        if (readback_.size() < size) readback_ = PinnedArray<Real>(context_, size + size / 4);
        const std::span<Real> values(readback_.data(), size);
        from.download(values);
        return values;
    }

    const Expression& expression_;
    Context context_;
    Kind kind_;
    const EvaluatorOptions& options_;
    Distributions& distributions_;
    KernelConfig config_;                // of the kernels that follow the models
    std::vector<KernelConfig> configs_;  // of the models
    std::vector<Kernel> models_;
    Kernel combine_, smear_;
    PolarRules polar_rules_;
    std::vector<Index> layout_values_;
    std::vector<Real> plan_values_;
    DeviceArray<Index> layout_;
    DeviceArray<Real> plan_, polar_table_, sums_, curves_, results_;
    PinnedArray<Real> readback_;
};

}  // namespace

Precision precision_for(const Definition& model, Precision asked) {
    return model.info.single_precision_safe ? asked : Precision::Double;
}

std::unique_ptr<Pipeline> Pipeline::make(const Expression& expression, const Context& context, Kind kind,
                                         Precision precision, const EvaluatorOptions& options,
                                         Distributions& distributions) {
    const bool all_double = std::ranges::all_of(expression.components(), [&](const Component& component) {
        return precision_for(*component.model, precision) == Precision::Double;
    });
    if (all_double)
        return std::make_unique<TypedPipeline<double>>(expression, context, kind, precision, options, distributions);
    return std::make_unique<TypedPipeline<float>>(expression, context, kind, precision, options, distributions);
}

}  // namespace clprog::sas::detail
