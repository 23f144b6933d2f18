#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/backend.hpp"

namespace clprog::opencl {

/// `Queue::resolve_types`. Drivers report a typedef by its name, so this asks the compiler: it appends to the source a
/// kernel that stores what each type is, and runs it.
[[nodiscard]] std::vector<DataType> probe_types(backend::Queue& queue, const std::string& source,
                                                const std::string& options, std::span<const std::string> type_names);

}  // namespace clprog::opencl
