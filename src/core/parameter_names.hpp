// Finding a kernel's parameters by name.
#pragma once

#include <algorithm>
#include <clprog/kernel_info.hpp>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/internals.hpp"
#include "core/text.hpp"

namespace clprog::detail {

/// PoCL puts this before any name that a built-in function has too.
inline constexpr std::string_view pocl_prefix = "_cl_";

/// Whether `given` is this name, or the name as PoCL spells it.
[[nodiscard]] inline bool is_same_name(std::string_view name, std::string_view given) {
    return given == name || (given.starts_with(pocl_prefix) && given.substr(pocl_prefix.size()) == name);
}

/// How messages about one parameter begin.
[[nodiscard]] inline std::string about_parameter(const KernelInfo& kernel, std::size_t index) {
    return "kernel " + in_quotes(kernel.name) + ", parameter " + in_quotes(kernel.parameters[index].name) + ": ";
}

/// Throws a `Refusal` that shows the signature if there is no such parameter.
template <class Refusal>
[[nodiscard]] std::size_t parameter_index(const KernelInfo& kernel, std::string_view name) {
    std::size_t found = kernel.parameters.size();
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        if (kernel.parameters[i].name == name) return i;
        if (is_same_name(kernel.parameters[i].name, name)) found = i;
    }
    if (found < kernel.parameters.size()) return found;
    throw Refusal("kernel " + to_string(kernel) + " has no parameter " + in_quotes(name));
}

/// Whether any of these Arguments or Descriptors is `named`.
template <class Item>
[[nodiscard]] bool has_names(std::span<const Item> items) {
    return std::ranges::any_of(items, [](const Item& item) { return !Internals::name(item).empty(); });
}

/// `defaults`, which has an item for each parameter, with each given item put at its position or its name.
template <class Refusal, class Item>
[[nodiscard]] std::vector<Item> in_parameter_order(const KernelInfo& kernel, std::span<const Item> given,
                                                   std::vector<Item> defaults) {
    std::vector<bool> is_given(defaults.size());
    bool follows_name = false;
    for (std::size_t position = 0; position < given.size(); ++position) {
        const std::string& name = Internals::name(given[position]);
        if (name.empty() && (follows_name || position >= defaults.size())) {
            throw Refusal("kernel " + to_string(kernel) + ": item " + std::to_string(position + 1) +
                          (follows_name ? " needs a name, since it follows one that has" : " has no parameter"));
        }
        follows_name = !name.empty();
        const std::size_t index = name.empty() ? position : parameter_index<Refusal>(kernel, name);
        if (is_given[index]) throw Refusal(about_parameter(kernel, index) + "it is given twice");
        is_given[index] = true;
        defaults[index] = given[position];
    }
    return defaults;
}

}  // namespace clprog::detail
