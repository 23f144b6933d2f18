#pragma once

#include <memory>

#include "backend.hpp"
#include "cuda/compiler.hpp"
#include "cuda/driver.hpp"

namespace clprog::cuda {

std::unique_ptr<backend::Queue> open_queue(CUdevice device, const Target& target);

}  // namespace clprog::cuda
