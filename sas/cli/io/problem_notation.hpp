// Parses the parts of a problem that are typed on the command line. Mistakes throw UsageError.
#pragma once

#include <clprog/sas/problem.hpp>

#include "io/options.hpp"

namespace clsas {

/// From NAME=VALUE, --free and --prior. A word that is none of a parameter's choices is a formula.
[[nodiscard]] std::vector<sas::Setting> parse_settings(const sas::Model& model, const ProblemOptions& options);

/// Each is NAME=FORMULA.
[[nodiscard]] std::vector<sas::Derived> parse_derived(const std::vector<std::string>& texts);

[[nodiscard]] sas::Selection parse_selection(const DataOptions& options);

/// A list such as 0,2,5-9.
[[nodiscard]] std::vector<std::size_t> parse_datasets(std::string_view text);

}  // namespace clsas
