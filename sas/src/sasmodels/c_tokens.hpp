// A C file as tokens that can be respelt, and then written out again on their own lines.
#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clprog::sas::detail {

struct CToken {
    enum class Kind {
        Identifier,
        Number,
        Quoted,
        Symbol,
        Directive,  ///< `#define`, `#if` and the like, or the whole of an #include, #line, #pragma, #error or #warning
    };
    Kind kind = Kind::Symbol;
    std::string text{};
    std::string space_before{};  ///< with the line ends since the last token, and without comments
    bool at_file_scope = false;  ///< outside all brackets and directives
    bool in_directive = false;
    bool names_macro = false;  ///< follows #define
};

using NameSet = std::set<std::string, std::less<>>;

/// Accepts any text: what is malformed is left for the compiler to report.
[[nodiscard]] std::vector<CToken> tokenize_c(std::string_view text);

/// The names that a model's own files give a meaning.
struct DefinedNames {
    NameSet macros{};
    NameSet objects{};  ///< functions and file-scope variables; a prototype defines nothing
    NameSet tested{};   ///< asked about by #ifdef, #ifndef or `defined`

    void add(std::span<const CToken> tokens);
    [[nodiscard]] bool contains(std::string_view name) const { return macros.contains(name) || objects.contains(name); }
};

}  // namespace clprog::sas::detail
