#include "core/parameter_type.hpp"

#include "core/conversion.hpp"
#include "core/struct_check.hpp"

namespace clprog::detail {

std::string ParameterType::value_mismatch(DataType given) const {
    // Members first, since the one at fault says more than a difference in size.
    if (given.members != nullptr && type_.kind == DataType::Kind::Struct) {
        if (std::string mismatch = member_mismatch(*resolver_, name_, given); !mismatch.empty()) return mismatch;
    }
    return given.size > 0 && same_layout(given, type_) ? "" : types_differ;
}

std::string ParameterType::array_mismatch(DataType given) const {
    if (serves_for(given, type_)) return {};
    std::string mismatch = value_mismatch(given);
    if (mismatch.empty()) return {};
    const auto inner = element();
    return inner ? inner->array_mismatch(given) : mismatch;
}

// A probe reports an array as a struct of its size, so it takes a second question to tell them apart.
std::optional<ParameterType> ParameterType::element() const {
    if (type_.kind != DataType::Kind::Struct) return std::nullopt;
    const std::string name = element_type_of(name_);
    const auto type = resolver_->resolve(name).type;
    if (!type || type->kind == DataType::Kind::Void) return std::nullopt;
    return ParameterType(*resolver_, name, *type);
}

}  // namespace clprog::detail
