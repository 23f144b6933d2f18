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
    const auto inner = part();
    return inner ? inner->array_mismatch(given) : mismatch;
}

// Probes call all of these structs. Only the compiler can tell them apart, by what it accepts.
std::optional<ParameterType> ParameterType::part() const {
    if (type_.kind != DataType::Kind::Struct) return std::nullopt;
    if (type_.size == 1 && resolver_->resolve("__typeof__((" + name_ + ")0 + 0)").type) {
        return ParameterType(*resolver_, "uchar", DataType::of<std::uint8_t>());
    }
    const std::string element = "__typeof__(" + object_of(name_) + "[0])";
    const auto type = resolver_->resolve(element).type;
    return type ? std::optional(ParameterType(*resolver_, element, *type)) : std::nullopt;
}

}  // namespace clprog::detail
