// Presents a sasmodels C file as a model of our own form. docs/sasmodels-files.md says what such a file may hold.
#pragma once

#include <string>

#include "model/definition.hpp"
#include "sasmodels/library.hpp"

namespace clprog::sas::detail {

/// Sets what follows from the functions that the model's C files define: its symmetry, whether it is hollow, and a
/// guess at its cost. Throws ModelError if a function that the table calls for is missing.
void infer_from_sasmodels_source(Definition& model, const std::string& origin);

/// The helpers, the model's C files in the target's precision, and the functions through which the engine calls them.
[[nodiscard]] std::string sasmodels_source(const Definition& model, const SasmodelsTarget& target);

}  // namespace clprog::sas::detail
