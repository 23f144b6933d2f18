#pragma once

#include <memory>

#include "core/backend.hpp"
#include "cuda/runtime/compiler.hpp"
#include "cuda/translate/stream.hpp"

namespace clprog::cuda {

std::unique_ptr<backend::Module> load_module(Stream& stream, CompiledProgram program);

/// Queues a kernel of such a module. Needs a Stream::Scope.
void enqueue(backend::Kernel& kernel, const backend::Launch& launch, const Stream& stream);

}  // namespace clprog::cuda
