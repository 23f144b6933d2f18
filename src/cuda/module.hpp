#pragma once

#include <memory>

#include "backend.hpp"
#include "cuda/compiler.hpp"
#include "cuda/stream.hpp"

namespace clprog::cuda {

std::unique_ptr<backend::Module> load_module(Stream& stream, CompiledProgram program);

/// Queues a kernel of such a module. Needs a Stream::Scope.
void enqueue(backend::Kernel& kernel, const backend::Launch& launch, const Stream& stream);

}  // namespace clprog::cuda
