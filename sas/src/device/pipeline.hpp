#pragma once

#include <clprog/sas/evaluator.hpp>

#include "device/steps.hpp"

namespace clprog::sas::detail {

/// The precision that a model runs in when `asked` is asked for.
[[nodiscard]] Precision precision_for(const Definition& model, Precision asked);

/// The device's side of an evaluator: it uploads a plan, runs rounds through the steps, and reads back on demand.
class Pipeline final : public Readings {
public:
    /// Compiles the kernels, unless that has been done before. Throws DeviceError or BuildError.
    Pipeline(const Expression& expression, const Context& context, bool pattern, Precision precision, KernelForm form);

    [[nodiscard]] const Machine& machine() const { return machine_; }
    [[nodiscard]] bool is_double() const { return buffers_.is_double; }
    [[nodiscard]] RealArray make_array() const { return {buffers_.context, buffers_.is_double}; }

    /// With `data`, which are for `point_count` points, each round ends in χ².
    void begin_pass(const Pass& pass, RealArray* data, std::size_t point_count);

    /// Call this whenever the plan has changed.
    void upload(const Plan& plan);

    /// Queues a round, and waits only if it is long. Throws InputError, or what `progress` throws.
    void run(const Round& round, const Plan& plan, std::span<const uint> slots,
             const std::function<void(double)>& progress);

    [[nodiscard]] double report(uint set, SasReport field) override;
    [[nodiscard]] std::vector<double> result(uint set, std::size_t count) override;
    void copy_result(uint set, std::span<double> values);
    [[nodiscard]] double panel_error(std::size_t start) override;
    [[nodiscard]] double summary(uint set, SasSummary field) override;

    /// One stage's means, after a round with one set and no resolution.
    [[nodiscard]] FormFactor means_of(std::size_t stage, bool with_amplitude);

private:
    Pipeline(const Expression& expression, bool pattern, const std::vector<CompiledProgram>& models,
             CompiledProgram finishing);

    void fetch_results(std::size_t count);

    CompiledProgram finishing_;
    Machine machine_;
    Buffers buffers_;
    Dispatcher dispatcher_;
    std::vector<std::unique_ptr<Step>> steps_;

    Pass pass_;
    RealArray* data_ = nullptr;
    std::size_t point_count_ = 0;
    std::vector<uint> plan_indices_;
    std::vector<uint> round_words_, index_words_;  // as on the device, if they are short
    std::size_t standard_rings_ = 0;
    std::size_t curves_end_ = 0;
    std::size_t fetched_results_ = 0;
    bool has_panel_errors_ = false;
    bool has_summaries_ = false;
};

}  // namespace clprog::sas::detail
