#include "device/steps.hpp"

#include <algorithm>
#include <clprog/slices.hpp>
#include <cmath>

#include "device/tuning.hpp"

namespace clprog::sas::detail {
namespace {

// Most rounds need few of the kernels, so each is declared when it is first launched.
class Launcher {
public:
    Launcher(const CompiledProgram& compiled, const char* name)
        : program_(compiled.program), name_(name), machine_(machine_of(compiled)) {}

    [[nodiscard]] const Machine& machine() const { return machine_; }

    template <class... Args>
    void operator()(const Grid& grid, Args&&... arguments) {
        if (!kernel_) kernel_ = program_.declare(name_);
        (*kernel_)(grid, std::forward<Args>(arguments)...);
    }

private:
    Program program_;
    const char* name_;
    Machine machine_;
    std::optional<Kernel> kernel_;
};

class SamplePixels final : public Step {
public:
    explicit SamplePixels(const CompiledProgram& finishing) : spread_(finishing, "sas_spread_pixels") {}

    void run(const Frame& frame) override {
        if (!frame.round.pixels) return;
        const Round::Pixels& pixels = *frame.round.pixels;
        Buffers& buffers = frame.buffers;
        buffers.samples.reserve(3 * pixels.point_count);
        spread_(grid_for(spread_.machine(), pixels.count, 16), word(pixels.count), word(pixels.point_count),
                buffers.copy_of(pixels.pixels), buffers.copy_of(pixels.rules).argument(),
                buffers.copy_of(pixels.detector).argument(), buffers.samples.argument());
    }

private:
    Launcher spread_;
};

// A model's set-up, if it has one, and then its sums.
class SumModel final : public Step {
public:
    SumModel(std::size_t stage, const CompiledProgram& model)
        : stage_(word(stage)),
          prepared_words_(model.prepared_words),
          prepared_(model.program.context()),
          set_up_(model, "sas_set_up"),
          model_(model, "sas_model") {}

    void run(const Frame& frame) override {
        if (prepared_words_ > 0 && frame.dispatch.has_fresh_sets) set_up(frame);
        const Dispatch::Stage& work = frame.dispatch.stages[stage_];
        if (work.tasks == 0) return;
        const Machine& machine = model_.machine();
        Buffers& buffers = frame.buffers;
        const auto launch = [&](std::size_t first, std::size_t count) {
            model_(Grid{count * machine.group_size}.local(machine.group_size), stage_, word(first), buffers.round,
                   buffers.numbers.argument(), buffers.indices, frame.points().argument(),
                   buffers.polar_rules.argument(), prepared_, buffers.sums.argument());
        };
        const double untimed = tuning::untimed_launch * machine.rate() / work.evaluations;
        if (!(untimed < 1)) return launch(0, work.tasks);

        double before = 0;
        double all = 0;
        for (std::size_t stage = 0; stage < frame.dispatch.stages.size(); ++stage) {
            all += frame.dispatch.stages[stage].evaluations;
            if (stage < stage_) before = all;
        }
        const auto progress = [&](std::size_t done, std::size_t total) {
            frame.progress((before + work.evaluations * static_cast<double>(done) / static_cast<double>(total)) / all);
        };
        const auto first_size = static_cast<std::size_t>(std::ceil(untimed * static_cast<double>(work.tasks)));
        run_in_slices(buffers.context, work.tasks, launch,
                      {.first_size = std::max(first_size, machine.units), .progress = progress});
    }

private:
    void set_up(const Frame& frame) {
        Buffers& buffers = frame.buffers;
        const std::size_t sets = frame.round.sets.size();
        const Dispatch::Stage& work = frame.dispatch.stages[stage_];
        if (prepared_.size() < work.set_ups * prepared_words_) prepared_.resize(work.set_ups * prepared_words_);
        set_up_(grid_for(set_up_.machine(), sets * work.most_set_ups, 16), stage_, word(sets), word(work.most_set_ups),
                buffers.round, buffers.numbers.argument(), buffers.indices, buffers.sums.argument(), prepared_);
    }

    uint stage_;
    std::size_t prepared_words_;
    DeviceArray<uint> prepared_;
    Launcher set_up_, model_;
};

// Completes a stage's new tables, and interpolates in all of them.
class LookUp final : public Step {
public:
    LookUp(std::size_t stage, const CompiledProgram& finishing)
        : stage_(word(stage)),
          fold_(finishing, "sas_fold"),
          project_(finishing, "sas_project"),
          look_up_(finishing, "sas_look_up") {}

    void run(const Frame& frame) override {
        const Dispatch::Stage& work = frame.dispatch.stages[stage_];
        if (!work.has_tables) return;
        const Machine& machine = look_up_.machine();
        Buffers& buffers = frame.buffers;
        for (const Dispatch::NewTable& table : work.new_tables) {
            if (table.portions > 1) {
                fold_(grid_for(machine, table.length), table.start, table.length, table.portions,
                      buffers.sums.argument());
            }
            if (table.coefficients > 0) {
                project_(grid_for(machine, table.coefficients / machine.lanes, 16), stage_, table.set, buffers.round,
                         buffers.numbers.argument(), buffers.indices, buffers.sums.argument());
            }
        }
        look_up_(grid_for(machine, frame.dispatch.points, 32), stage_, buffers.round, buffers.numbers.argument(),
                 buffers.indices, frame.points().argument(), buffers.sums.argument());
    }

private:
    uint stage_;
    Launcher fold_, project_, look_up_;
};

// For the P of a P@S.
class JoinSpecies final : public Step {
public:
    JoinSpecies(std::size_t stage, const CompiledProgram& finishing)
        : stage_(word(stage)), join_(finishing, "sas_join_species") {}

    void run(const Frame& frame) override {
        const std::size_t species = frame.dispatch.stages[stage_].most_species;
        if (species == 0) return;
        Buffers& buffers = frame.buffers;
        join_(grid_for(join_.machine(), frame.dispatch.points / join_.machine().lanes, species), stage_, buffers.round,
              buffers.numbers.argument(), buffers.indices, frame.points().argument(), buffers.sums.argument());
    }

private:
    uint stage_;
    Launcher join_;
};

class Combine final : public Step {
public:
    explicit Combine(const CompiledProgram& finishing) : combine_(finishing, "sas_combine") {}

    void run(const Frame& frame) override {
        Buffers& buffers = frame.buffers;
        frame.curves().reserve(frame.round.curves_end);
        combine_(grid_for(combine_.machine(), frame.dispatch.points / combine_.machine().lanes), buffers.round,
                 buffers.numbers.argument(), buffers.indices, buffers.sums.argument(), frame.curves().argument(),
                 buffers.results.argument());
    }

private:
    Launcher combine_;
};

// Works out the multiple scattering in a round of its own, and adds it to the curves of the rounds that follow.
class Rescatter final : public Step {
public:
    explicit Rescatter(const CompiledProgram& finishing)
        : to_r_(finishing, "sas_transform_to_r"),
          to_q_(finishing, "sas_transform_to_q"),
          summarise_(finishing, "sas_summarise"),
          add_(finishing, "sas_add_rescattered") {}

    void run(const Frame& frame) override {
        if (!frame.round.hankel_grids) return;
        const Machine& machine = add_.machine();
        Buffers& buffers = frame.buffers;
        RealArray& grids = buffers.copy_of(frame.round.hankel_grids);
        if (!frame.round.transforms) {
            RealArray& curves = frame.round.is_final() ? buffers.results : frame.curves();
            add_(grid_for(machine, frame.dispatch.points, 4), buffers.round, buffers.numbers.argument(),
                 frame.points().argument(), grids.argument(), buffers.rescattered.argument(), curves.argument());
            return;
        }
        const std::size_t sets = frame.round.sets.size();
        const auto transform = [&](Launcher& launch, std::size_t count) {
            const std::size_t vectors = count / machine.lanes;
            launch(grid_for(machine, sets * vectors, count / 16), word(vectors), buffers.round, grids.argument(),
                   buffers.rescattered.argument());
        };
        transform(to_r_, frame.round.transforms->most_r);
        transform(to_q_, frame.round.transforms->most_q);
        summarise_(grid_for(machine, sets, 128), buffers.round, grids.argument(), buffers.rescattered.argument());
    }

private:
    Launcher to_r_, to_q_, summarise_, add_;
};

class Smear final : public Step {
public:
    explicit Smear(const CompiledProgram& finishing)
        : errors_(finishing, "sas_panel_errors"),
          over_panels_(finishing, "sas_smear_panels"),
          over_pixels_(finishing, "sas_smear_pixels") {}

    void run(const Frame& frame) override {
        Buffers& buffers = frame.buffers;
        const Machine& machine = over_panels_.machine();
        const std::size_t sets = frame.round.sets.size();
        if (const auto& panels = frame.round.panels) {
            const std::size_t rows = panels->row_order->size();
            RealArray& weights = buffers.copy_of(panels->weights);
            buffers.panel_errors.reserve(frame.round.curves_end / SAS_BLOCK);
            errors_(grid_for(machine, frame.dispatch.points / SAS_BLOCK, 2), buffers.round, weights.argument(),
                    frame.curves().argument(), buffers.panel_errors.argument());
            over_panels_(grid_for(machine, sets * ((rows + machine.lanes - 1) / machine.lanes), 8), word(rows),
                         static_cast<float>(resolution_target), buffers.round, buffers.numbers.argument(),
                         buffers.copy_of(panels->row_order), weights.argument(), frame.curves().argument(),
                         buffers.panel_errors.argument(), buffers.results.argument());
        }
        if (const auto& pixels = frame.round.pixels) {
            over_pixels_(grid_for(machine, sets * pixels->count, 4), word(pixels->count), buffers.round,
                         buffers.numbers.argument(), buffers.copy_of(pixels->pixels),
                         buffers.copy_of(pixels->rules).argument(), frame.curves().argument(),
                         buffers.results.argument());
        }
    }

private:
    Launcher errors_, over_panels_, over_pixels_;
};

class CompareWithData final : public Step {
public:
    explicit CompareWithData(const CompiledProgram& finishing) : chi2_(finishing, "sas_chi2") {}

    void run(const Frame& frame) override {
        if (frame.data == nullptr || frame.round.transforms) return;
        const Machine& machine = chi2_.machine();
        chi2_(grid_for(machine, frame.round.sets.size() * machine.group_size, 1 + frame.point_count / 16),
              word(frame.point_count), frame.buffers.round, frame.data->argument(), frame.buffers.results.argument());
    }

private:
    Launcher chi2_;
};

}  // namespace

Machine machine_of(const CompiledProgram& program) {
    const Context context = program.program.context();
    const Device& device = context.device();
    return {device.is_cpu(), device.properties().compute_units, program.config.lanes, program.config.group_size};
}

Grid grid_for(const Machine& machine, std::size_t items, std::size_t weight) {
    if (machine.group_size > 1) return Grid{items}.local(machine.group_size).round_up();
    const std::size_t most = std::min(8 * machine.units, items);
    return Grid{std::max<std::size_t>(std::min(items * weight / tuning::items_per_task, most), 1)}.local(1);
}

std::vector<std::unique_ptr<Step>> make_steps(const Expression& expression, std::span<const CompiledProgram> models,
                                              const CompiledProgram& finishing) {
    std::vector<std::unique_ptr<Step>> steps;
    steps.push_back(std::make_unique<SamplePixels>(finishing));
    for (std::size_t stage = 0; stage < models.size(); ++stage) {
        steps.push_back(std::make_unique<SumModel>(stage, models[stage]));
        steps.push_back(std::make_unique<LookUp>(stage, finishing));
        if (const auto particles = expression.components()[stage].particles) {
            steps.push_back(std::make_unique<JoinSpecies>(*particles, finishing));
        }
    }
    steps.push_back(std::make_unique<Combine>(finishing));
    steps.push_back(std::make_unique<Rescatter>(finishing));
    steps.push_back(std::make_unique<Smear>(finishing));
    steps.push_back(std::make_unique<CompareWithData>(finishing));
    return steps;
}

}  // namespace clprog::sas::detail
