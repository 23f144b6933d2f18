#pragma once

#include <clprog/data_type.hpp>
#include <optional>
#include <string>

#include "core/type_resolver.hpp"

namespace clprog::detail {

/// The type of a kernel's value parameter, or of what a pointer points to, and which host types agree with it.
/// The `_mismatch` functions return the reason for a refusal, or an empty string.
class ParameterType {
public:
    /// The resolver must outlive this.
    ParameterType(TypeResolver& resolver, std::string name, DataType type)
        : resolver_(&resolver), name_(std::move(name)), type_(type) {}

    /// Void for `void`, an incomplete struct, an image and a sampler.
    [[nodiscard]] DataType type() const { return type_; }

    [[nodiscard]] std::string value_mismatch(DataType given) const;
    /// Beyond the type itself, an array may hold its parts: the lanes of a vector, or the elements of an array.
    [[nodiscard]] std::string array_mismatch(DataType given) const;

    /// What `value_mismatch` and `array_mismatch` say when no member is to blame.
    static constexpr const char* types_differ = "the types differ";

private:
    /// The element type, if this is an array type such as `float[3]`.
    [[nodiscard]] std::optional<ParameterType> element() const;

    TypeResolver* resolver_;
    std::string name_;
    DataType type_;
};

}  // namespace clprog::detail
