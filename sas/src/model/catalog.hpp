#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "model/definition.hpp"

namespace clprog::sas::detail {

/// One of `texts` or a built-in model by name, or a user's by the path of its `.toml` file. Throws ModelError.
[[nodiscard]] std::shared_ptr<const Definition> load_model(const std::string& name_or_path,
                                                           std::span<const ModelText> texts = {});

/// An embedded file of sas/kernels, by its path from there.
[[nodiscard]] SourceFile kernel_file(const std::string& name);

/// An embedded file of sas/models/shared, by its name.
[[nodiscard]] SourceFile shared_file(const std::string& name);

}  // namespace clprog::sas::detail
