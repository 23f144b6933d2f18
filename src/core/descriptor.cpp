#include <clprog/descriptor.hpp>
#include <clprog/error.hpp>

#include "core/conversion.hpp"
#include "core/internals.hpp"

namespace clprog {

using namespace detail;

namespace {

std::vector<std::byte> converted_elements(const HostArray& array, DataType type) {
    std::vector<std::byte> given = bytes_of(array);
    if (array.type == type) return given;

    std::vector<std::byte> result(array.count * type.size);
    for (std::size_t i = 0; i < array.count; ++i) {
        convert(array.type, &given[i * array.type.size], type, &result[i * type.size]);
    }
    return result;
}

}  // namespace

std::optional<std::span<const std::byte>> Descriptor::initializer_bytes() const {
    if (!initializer_) return std::nullopt;
    return *initializer_;
}

void Descriptor::initialize(const Argument& values) {
    std::vector<std::byte> bytes;
    if (const auto* array = Internals::as<HostArray>(values)) {
        bytes = converted_elements(*array, type_);
    } else if (const auto* value = Internals::as<Value>(values)) {
        const Value stored = kind_ == Kind::LocalMemory ? Value::of(as_count(*value)) : converted(*value, type_);
        const auto view = std::as_bytes(std::span(stored.bytes));
        bytes.assign(view.begin(), view.end());
    } else {
        throw ArgumentError("an initializer must be a value or a host array");
    }
    initializer_ = std::make_shared<const std::vector<std::byte>>(std::move(bytes));
}

}  // namespace clprog
