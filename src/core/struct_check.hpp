#pragma once

#include <clprog/data_type.hpp>
#include <string>

#include "core/type_resolver.hpp"

namespace clprog::detail {

/// An expression of this type, for use inside `__typeof__`.
[[nodiscard]] inline std::string object_of(const std::string& type_name) {
    return "(*(__typeof__(" + type_name + ")*)0)";
}

/// The name of the element type of an array type; see `backend::Queue::resolve_types`.
[[nodiscard]] inline std::string element_type_of(const std::string& type_name) {
    return "CLPROG_ELEMENT_TYPE(" + object_of(type_name) + ")";
}

/// How the members that CLPROG_STRUCT gave a host struct differ from those of the kernel's type; empty if they agree.
[[nodiscard]] std::string member_mismatch(TypeResolver& resolver, const std::string& type_name, DataType host);

}  // namespace clprog::detail
