#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clprog::sas::detail {

/// A piece of C source. The pieces of a text, joined, give it back.
struct CToken {
    enum class Kind {
        Identifier,
        Number,
        Symbol,  ///< one character of an operator or of punctuation
        Inert,   ///< space, a comment, a quoted literal, a directive's name, or all of an #include, #line or #pragma
    };
    Kind kind = Kind::Inert;
    std::string_view text{};
    bool at_file_scope = false;  ///< outside all brackets and directives
    bool in_directive = false;
    bool names_macro = false;  ///< follows #define
};

using NameSet = std::set<std::string, std::less<>>;

/// Accepts any text: what is malformed is left for the compiler to report.
[[nodiscard]] std::vector<CToken> tokenize_c(std::string_view text);

[[nodiscard]] bool is_include(const CToken& token);

/// The macros, functions and file-scope variables that the tokens define. A prototype defines nothing.
[[nodiscard]] NameSet defined_names(const std::vector<CToken>& tokens);

}  // namespace clprog::sas::detail
