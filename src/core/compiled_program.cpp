#include "core/compiled_program.hpp"

#include <algorithm>
#include <clprog/error.hpp>
#include <clprog/source.hpp>

#include "core/stopwatch.hpp"
#include "core/text.hpp"

namespace clprog::detail {
namespace {

bool is_opaque(const ParameterInfo& parameter) {
    const std::string& name = parameter.type_name;
    return name == "sampler_t" ||
           (name.starts_with("image") && name.ends_with("_t") && name.size() > 7 && name[6] == 'd');
}

void add_unknown_types(const KernelInfo& kernel, std::vector<std::string>& names) {
    for (const ParameterInfo& parameter : kernel.parameters) {
        if (is_opaque(parameter) || DataType::named(parameter.type_name)) continue;
        if (std::find(names.begin(), names.end(), parameter.type_name) == names.end()) {
            names.push_back(parameter.type_name);
        }
    }
}

}  // namespace

// Unnamed, the source would appear in logs as one of the driver's temporary files.
std::string CompiledProgram::source_for_compiler() const { return named_source("source", source_); }

bool CompiledProgram::build() {
    const std::lock_guard lock(mutex_);
    if (module_) return false;
    const Stopwatch stopwatch;
    auto built = own(queue_.build(source_for_compiler(), options_));
    log_ = trimmed(built->log());
    kernels_ = built->kernels();
    std::sort(kernels_.begin(), kernels_.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
    module_ = std::move(built);
    build_seconds_ = stopwatch.seconds();
    ++counters_.builds;
    return true;
}

std::vector<std::string> CompiledProgram::kernel_names() const {
    std::vector<std::string> names;
    names.reserve(kernels_.size());
    for (const KernelInfo& kernel : kernels_) names.push_back(kernel.name);
    return names;
}

const KernelInfo& CompiledProgram::kernel_info(std::string_view name) const {
    for (const KernelInfo& kernel : kernels_) {
        if (kernel.name == name) return kernel;
    }
    throw DeclarationError("there is no kernel " + in_quotes(name) + "; the program has " +
                           (kernels_.empty() ? "none" : joined(kernel_names())));
}

std::vector<DataType> CompiledProgram::parameter_types(const KernelInfo& kernel) {
    const std::lock_guard lock(mutex_);
    std::vector<DataType> types;
    for (const ParameterInfo& parameter : kernel.parameters) {
        if (is_opaque(parameter)) {
            throw DeclarationError("kernel " + in_quotes(kernel.name) + ", parameter " + in_quotes(parameter.name) +
                                   ": images and samplers cannot be declared; use the handles in clprog/native.hpp");
        }
        const auto built_in = DataType::named(parameter.type_name);
        if (!built_in && !resolved_types_.contains(parameter.type_name)) resolve_for(kernel);
        types.push_back(built_in ? *built_in : resolved_types_.at(parameter.type_name));
    }
    return types;
}

void CompiledProgram::resolve_for(const KernelInfo& kernel) {
    std::vector<std::string> names;
    add_unknown_types(kernel, names);
    std::vector<std::string> all_names = names;
    for (const KernelInfo& other : kernels_) add_unknown_types(other, all_names);

    // A type with no size in one kernel, such as an incomplete struct, must not block the other kernels.
    const bool try_all = resolved_types_.empty() && all_names != names;
    for (bool all = try_all;; all = false) {
        try {
            resolve(all ? all_names : names);
            return;
        } catch (const BuildError& error) {
            if (all) continue;
            throw DeclarationError("kernel " + in_quotes(kernel.name) + ": cannot resolve the types " + joined(names) +
                                   ":\n" + error.log());
        }
    }
}

void CompiledProgram::resolve(const std::vector<std::string>& type_names) {
    ++counters_.type_probes;
    const std::vector<DataType> types = queue_.resolve_types(source_for_compiler(), options_, type_names);
    for (std::size_t i = 0; i < type_names.size(); ++i) resolved_types_[type_names[i]] = types.at(i);
}

}  // namespace clprog::detail
