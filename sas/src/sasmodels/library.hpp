// What a sasmodels C file may call: the files of sas/kernels/sasmodels/, and Gauss-Legendre tables.
#pragma once

#include <clprog/precision.hpp>
#include <cstddef>
#include <string>
#include <string_view>

#include "model/definition.hpp"
#include "sasmodels/c_tokens.hpp"

namespace clprog::sas::detail {

/// What the source is generated for.
struct SasmodelsTarget {
    Precision precision = Precision::Double;
    bool pattern = false;
    std::size_t constant_memory = 0;  ///< of the device, in bytes
};

/// The library spells each name that it offers with this prefix.
constexpr std::string_view sasmodels_prefix = "sasmodels_";

/// Whether `name` is a file of sasmodels' library for which we have our own code, such as "lib/sas_J1.c".
[[nodiscard]] bool is_sasmodels_library(std::string_view name);

/// Whether any of these names is a Gauss-Legendre table or chooses one.
[[nodiscard]] bool names_quadrature(const NameSet& names);

/// The library's source. Its large parts are left out unless `wanted` names them.
[[nodiscard]] std::string sasmodels_library(const Definition& model, const NameSet& wanted,
                                            const SasmodelsTarget& target);

}  // namespace clprog::sas::detail
