#pragma once

#include <optional>
#include <string>

#include "model/definition.hpp"

// The files of sas/kernels and sas/models, which are embedded in the library.
namespace clprog::sas::detail {

/// By its path from sas/kernels. It must exist.
[[nodiscard]] SourceFile kernel_file(const std::string& name);

/// By its name in sas/models/shared. It must exist.
[[nodiscard]] SourceFile shared_file(const std::string& name);

/// By its path from sas/models.
[[nodiscard]] std::optional<SourceFile> built_in_model_file(const std::string& name);

}  // namespace clprog::sas::detail
