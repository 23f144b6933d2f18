#pragma once

#include <clprog/data_type.hpp>
#include <string>

#include "core/type_resolver.hpp"

namespace clprog::detail {

/// An expression of this type, for the compiler to reason about.
[[nodiscard]] inline std::string object_of(const std::string& type_name) {
    return "(*(__typeof__(" + type_name + ")*)0)";
}

/// How the members that CLPROG_STRUCT gave a host struct differ from those of the kernel's type; empty if they agree.
[[nodiscard]] std::string member_mismatch(TypeResolver& resolver, const std::string& type_name, DataType host);

}  // namespace clprog::detail
