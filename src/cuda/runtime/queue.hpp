#pragma once

#include <memory>

#include "core/backend.hpp"
#include "cuda/runtime/compiler.hpp"
#include "cuda/runtime/driver.hpp"

namespace clprog::cuda {

std::unique_ptr<backend::Queue> open_queue(CUdevice device, const Target& target);

}  // namespace clprog::cuda
