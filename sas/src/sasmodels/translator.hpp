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
    Translator(std::string_view library, DefinedNames defined, Precision precision);

    /// Goes before the files. It gives each macro that they redefine the library's meaning, which holds until the
    /// preprocessor reaches their #define, if it ever does.
    [[nodiscard]] std::string initial_macros() const;

    [[nodiscard]] std::string operator()(std::string_view text) const;

private:
    /// How the library or the language spells the name, or nothing if neither has it.
    [[nodiscard]] std::string builtin_spelling(std::string_view name) const;
    [[nodiscard]] std::string identifier(const CToken& token, std::string_view next) const;
    [[nodiscard]] std::string number(std::string_view text) const;

    Precision precision_;
    DefinedNames defined_;
    NameSet library_;
};

}  // namespace clprog::sas::detail
