#pragma once

#include <clprog/precision.hpp>
#include <string>
#include <string_view>

#include "sasmodels/c_tokens.hpp"

namespace clprog::sas::detail {

/// Respells a C file, line for line, as sas/kernels/sasmodels/c99.h describes.
class Translator {
public:
    /// `defined` are the names that the model's own files define.
    Translator(std::string_view library, const NameSet& defined, Precision precision);

    [[nodiscard]] std::string operator()(std::string_view text) const;

private:
    [[nodiscard]] std::string identifier(std::string_view name, std::string_view next) const;
    [[nodiscard]] std::string number(std::string_view text) const;

    Precision precision_;
    NameSet defined_;
    NameSet offered_;
};

}  // namespace clprog::sas::detail
