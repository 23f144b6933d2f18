#pragma once

#include <memory>
#include <string>

#include "core/backend.hpp"
#include "cuda/runtime/compiler.hpp"
#include "cuda/runtime/stream.hpp"

namespace clprog::cuda {

/// Compiles OpenCL C, and loads it.
std::unique_ptr<backend::Module> load_module(Stream& stream, const std::string& source, const std::string& options,
                                             const Target& target);

/// Queues a kernel of such a module. Needs a Stream::Scope.
void enqueue(backend::Kernel& kernel, const backend::Launch& launch, const Stream& stream);

}  // namespace clprog::cuda
