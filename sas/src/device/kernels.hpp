#pragma once

#include <optional>
#include <span>
#include <vector>

#include "device/arrays.hpp"
#include "device/programs.hpp"
#include "device/schedule.hpp"
#include "model/expression.hpp"

namespace clprog::sas::detail {

/// A kernel that is declared when it is first launched, since most evaluators need only a few.
class LazyKernel {
public:
    LazyKernel(const EngineProgram& compiled, const char* name) : program_(compiled.program), name_(name) {}

    template <class... Args>
    void operator()(const Grid& grid, Args&&... arguments) {
        if (!kernel_) kernel_ = program_.declare(name_);
        (*kernel_)(grid, std::forward<Args>(arguments)...);
    }

private:
    Program program_;
    const char* name_;
    std::optional<Kernel> kernel_;
};

/// The kernels of one component, and the results of its set-up.
struct ModelKernels {
    Machine machine;
    LazyKernel set_up, sum;
    std::size_t prepared_words;  // for each set-up; 0 if the model has none
    DeviceArray<uint> prepared;
    std::optional<std::size_t> particles;  // for the S of P@S, the number of P
};

/// All the kernels of one evaluator.
struct Kernels {
    /// Compiles them, unless that has been done before. Throws DeviceError, BuildError or ModelError.
    Kernels(const Expression& expression, const Context& context, bool pattern, Precision precision, KernelForm form);

    std::vector<ModelKernels> models;
    EngineProgram shared;  // holds the kernels below, which serve every model
    Machine machine;
    LazyKernel spread_pixels{shared, "sas_spread_pixels"};
    LazyKernel fold{shared, "sas_fold"};
    LazyKernel project{shared, "sas_project"};
    LazyKernel look_up{shared, "sas_look_up"};
    LazyKernel join_species{shared, "sas_join_species"};
    LazyKernel combine{shared, "sas_combine"};
    LazyKernel export_means{shared, "sas_export_means"};
    LazyKernel transform_to_r{shared, "sas_transform_to_r"};
    LazyKernel transform_to_q{shared, "sas_transform_to_q"};
    LazyKernel summarise{shared, "sas_summarise"};
    LazyKernel add_rescattered{shared, "sas_add_rescattered"};
    LazyKernel panel_errors{shared, "sas_panel_errors"};
    LazyKernel smear_panels{shared, "sas_smear_panels"};
    LazyKernel smear_pixels{shared, "sas_smear_pixels"};
    LazyKernel chi2{shared, "sas_chi2"};
};

/// The precision that a model runs in when `asked` is asked for.
[[nodiscard]] Precision precision_for(const Definition& model, Precision asked);

/// The grid for a kernel that shares out `items` by sas_first_item. Each costs `weight` times the cheapest kind of
/// item.
[[nodiscard]] Grid grid_for(const Machine& machine, std::size_t items, std::size_t weight = 1);

}  // namespace clprog::sas::detail
