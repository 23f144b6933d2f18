#include "device/pipeline.hpp"

#include <algorithm>

#include "quadrature/polar_rules.hpp"

namespace clprog::sas::detail {
namespace {

// Arrays are in double only if every model is.
bool stores_doubles(const Expression& expression, Precision precision) {
    return std::ranges::all_of(expression.components(), [&](const Component& component) {
        return precision_for(*component.model, precision) == Precision::Double;
    });
}

std::vector<CompiledProgram> compile_models(const Expression& expression, const Context& context, bool pattern,
                                            Precision precision, KernelForm form) {
    std::vector<CompiledProgram> programs;
    for (const Component& component : expression.components()) {
        const Definition& model = *component.model;
        KernelConfig config =
            config_for(context.device(), form, precision_for(model, precision), stores_doubles(expression, precision));
        config.pattern = pattern && model.sees_direction();
        if (model.language == Language::Sasmodels) config.lanes = 1;
        programs.push_back(compiled(context, component.model, config));
    }
    return programs;
}

CompiledProgram compile_finishing(const Context& context, bool is_double, KernelForm form) {
    const Precision precision = is_double ? Precision::Double : Precision::Single;
    return compiled(context, nullptr, config_for(context.device(), form, precision, is_double));
}

std::vector<Machine> machines_of(const std::vector<CompiledProgram>& programs) {
    std::vector<Machine> machines;
    std::ranges::transform(programs, std::back_inserter(machines), machine_of);
    return machines;
}

// The whole numbers of one call are mostly those of the call before.
void upload_if_changed(const std::vector<uint>& words, std::vector<uint>& last, DeviceArray<uint>& array) {
    constexpr std::size_t longest_compared = 16384;
    if (words == last) return;
    last.clear();
    array.upload(words);
    if (words.size() <= longest_compared) last = words;
}

}  // namespace

Precision precision_for(const Definition& model, Precision asked) {
    return model.info.single_precision_safe ? asked : Precision::Double;
}

Pipeline::Pipeline(const Expression& expression, const Context& context, bool pattern, Precision precision,
                   KernelForm form)
    : Pipeline(expression, pattern, compile_models(expression, context, pattern, precision, form),
               compile_finishing(context, stores_doubles(expression, precision), form)) {}

Pipeline::Pipeline(const Expression& expression, bool pattern, const std::vector<CompiledProgram>& models,
                   CompiledProgram finishing)
    : finishing_(std::move(finishing)),
      machine_(machine_of(finishing_)),
      buffers_(finishing_.program.context(), finishing_.config.double_storage),
      dispatcher_(expression, pattern, machines_of(models)),
      steps_(make_steps(expression, models, finishing_)) {}

void Pipeline::begin_pass(const Pass& pass, RealArray* data, std::size_t point_count) {
    pass_ = pass;
    data_ = data;
    point_count_ = point_count;
    curves_end_ = 0;
    dispatcher_.begin_pass(pass);
    buffers_.results.reserve(pass.result_start(pass.sets));
}

void Pipeline::upload(const Plan& plan) {
    std::vector<RealArray::Part> numbers;
    plan_indices_.clear();
    for (const PlanPart& part : plan.parts()) {
        numbers.emplace_back(part.records.numbers(), part.start.record);
        plan_indices_.insert(plan_indices_.end(), part.records.indices().begin(), part.records.indices().end());
    }
    buffers_.numbers.upload_parts(plan.size().record, numbers);
    upload_if_changed(plan_indices_, index_words_, buffers_.indices);
}

void Pipeline::run(const Round& round, const Plan& plan, std::span<const uint> slots,
                   const std::function<void(double)>& progress) {
    fetched_results_ = 0;
    has_panel_errors_ = false;
    if (round.transforms) has_summaries_ = false;
    if (round.panels) curves_end_ = round.curves_end;
    const Dispatch& dispatch = dispatcher_.lay_out(round, plan, slots);
    upload_if_changed(dispatch.words, round_words_, buffers_.round);
    if (dispatch.standard_rings > standard_rings_) {
        buffers_.polar_rules.upload(standard_polar_table(dispatch.standard_rings));
        standard_rings_ = sas_polar_rule(word(dispatch.standard_rings)).count;
    }
    buffers_.sums.reserve(dispatch.sums);
    const Frame frame{round, dispatch, buffers_, data_, point_count_, progress};
    for (const auto& step : steps_) step->run(frame);
}

void Pipeline::fetch_results(std::size_t count) {
    if (fetched_results_ >= count) return;
    buffers_.results.fetch(count);
    fetched_results_ = count;
}

// Without data the values will be wanted too, and one readback is quicker than two.
double Pipeline::report(uint set, SasReport field) {
    fetch_results(pass_.result_start(data_ != nullptr ? 0 : pass_.sets));
    return buffers_.results.at(pass_.report_start(set) + field);
}

void Pipeline::copy_result(uint set, std::span<double> values) {
    fetch_results(pass_.result_start(pass_.sets));
    buffers_.results.copy(pass_.result_start(set), values);
}

std::vector<double> Pipeline::result(uint set, std::size_t count) {
    fetch_results(pass_.result_start(pass_.sets));
    return buffers_.results.list(pass_.result_start(set), count);
}

double Pipeline::panel_error(std::size_t start) {
    if (!has_panel_errors_) buffers_.panel_errors.fetch(curves_end_ / SAS_BLOCK);
    has_panel_errors_ = true;
    return buffers_.panel_errors.at(start / SAS_BLOCK);
}

double Pipeline::summary(uint set, SasSummary field) {
    if (!has_summaries_) buffers_.rescattered.fetch(pass_.sets * SAS_SUMMARY_LENGTH);
    has_summaries_ = true;
    return buffers_.rescattered.at(std::size_t{set} * SAS_SUMMARY_LENGTH + field);
}

FormFactor Pipeline::means_of(std::size_t stage, bool with_amplitude) {
    const std::size_t length = padded(point_count_);
    RealArray& means = buffers_.exported;
    means.reserve(SAS_BLOCK + 2 * length);
    finishing_.program.declare("sas_export_means")(grid_for(machine_, 2 * length / machine_.lanes), word(stage),
                                                   buffers_.round, buffers_.numbers.argument(), buffers_.indices,
                                                   buffers_.sums.argument(), means.argument());
    means.fetch(SAS_BLOCK + 2 * length);
    FormFactor found{std::vector<double>(with_amplitude ? point_count_ : 0), std::vector<double>(point_count_),
                     means.at(SAS_MEAN_FORM_VOLUME), means.at(SAS_MEAN_SHELL_VOLUME), means.at(SAS_MEAN_RADIUS)};
    means.copy(SAS_BLOCK, found.mean_square);
    means.copy(SAS_BLOCK + length, found.mean_amplitude);
    return found;
}

}  // namespace clprog::sas::detail
