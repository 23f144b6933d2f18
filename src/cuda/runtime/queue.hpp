#pragma once

#include <memory>
#include <optional>

#include "core/backend.hpp"
#include "cuda/runtime/compiler.hpp"
#include "cuda/runtime/driver.hpp"

namespace clprog::cuda {

/// Over a new stream, or the user's.
std::unique_ptr<backend::Queue> open_queue(CUdevice device, const Target& target,
                                           std::optional<CUstream> adopted = std::nullopt);

}  // namespace clprog::cuda
