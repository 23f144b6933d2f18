#pragma once

#include "commands/commands.hpp"

namespace clsas {

/// Throws UsageError.
[[nodiscard]] Command parse_arguments(int argc, const char* const* argv);

}  // namespace clsas
