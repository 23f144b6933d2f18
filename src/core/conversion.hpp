#pragma once

#include <clprog/argument.hpp>
#include <clprog/data_type.hpp>
#include <cstddef>
#include <vector>

namespace clprog::detail {

[[nodiscard]] bool is_integer(DataType type);

/// A copy of the elements, in logical order.
[[nodiscard]] std::vector<std::byte> bytes_of(const HostArray& array);

/// Whether a device that expects `expected` can take the bytes of a `given` as they are.
[[nodiscard]] bool same_layout(DataType given, DataType expected);

/// Copies one value, converting between kinds of number. Throws ArgumentError for any other difference of type, for a
/// floating-point number given as an integer, and for a value out of range.
void convert(DataType from_type, const void* from, DataType to_type, void* to);

[[nodiscard]] Value converted(const Value& value, DataType type);

/// An integer value as a number of elements. Throws ArgumentError if it is none, or negative.
[[nodiscard]] std::size_t as_count(const Value& value);

}  // namespace clprog::detail
