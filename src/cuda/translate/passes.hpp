// The steps from preprocessed OpenCL C to CUDA C++, in the order in which they run. Each fails with a BuildError.
#pragma once

#include <clprog/kernel_info.hpp>
#include <vector>

#include "cuda/translate/declarations.hpp"
#include "cuda/translate/tokens.hpp"

namespace clprog::cuda {

/// Kernels become ordinary functions, so that they can call each other. Returns their signatures, and appends to
/// `entry_points` a `__global__` function for each, in which a `__local` pointer is an offset into shared memory.
std::vector<KernelInfo> extract_kernels(Tokens& program, const Declarations& declarations, Tokens& entry_points);

/// Drops hints, and refuses attributes that NVRTC would ignore although they change the meaning.
Tokens translate_attributes(TokenSpan program);

/// CUDA's pointers are generic, so an address space matters only where it places a variable.
Tokens translate_address_spaces(TokenSpan program);

/// Vector literals, compound literals and designated initializers.
Tokens translate_initializers(TokenSpan program, const Declarations& declarations);

/// Single tokens: keywords, families of built-in functions, vector components, numbers and shifts.
Tokens translate_words(TokenSpan program, const Declarations& declarations, bool single_precision_constants);

}  // namespace clprog::cuda
