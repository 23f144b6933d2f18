// A slot is a declared parameter and what it holds. There is a class for each kind, with the same members:
//
// - `check(argument, purpose)` throws if the slot cannot take the argument, and changes nothing. So a call checks every
//   slot before it assigns any. The argument is `keep` only if the slot `is_given()`.
// - `assign(argument)` takes an argument that has passed, and is not `keep`.
// - `bind` tells the kernel, unless that already has the value.
#pragma once

#include <algorithm>
#include <clprog/argument.hpp>
#include <clprog/descriptor.hpp>
#include <clprog/kernel_info.hpp>
#include <memory>
#include <string>

#include "core/context_state.hpp"
#include "core/parameter_type.hpp"

namespace clprog::detail {

/// In a launch the declared access decides what is transferred; `Kernel::upload` always uploads.
enum class Purpose { Launch, Upload };

/// What a slot is for. Everything that it refers to outlives the slot.
struct DeclaredParameter {
    const std::shared_ptr<ContextState>& context;
    const ParameterInfo& info;
    const Descriptor& descriptor;
    ParameterType type;
    std::size_t index;

    /// Of what the kernel indexes. Where that has no size, of what was declared.
    [[nodiscard]] std::size_t element_size() const { return std::max(type.type().size, descriptor.type().size); }
};

/// For messages: "an array", "an image".
[[nodiscard]] std::string what_is(const Argument& argument);

}  // namespace clprog::detail
