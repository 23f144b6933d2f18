#pragma once

#include <cstdint>
#include <optional>

#include "cuda/translate/tokens.hpp"

namespace clprog::cuda {

/// The value of an expression of integer literals and operators, by the rules of #if. Nothing for other tokens.
std::optional<std::int64_t> evaluate_constant(TokenSpan tokens);

}  // namespace clprog::cuda
