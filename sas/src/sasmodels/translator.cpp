#include "sasmodels/translator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sasmodels/library.hpp"

namespace clprog::sas::detail {
namespace {

// `double` and `inline` are not here, because the library redefines them.
bool is_kept(std::string_view name) {
    static const NameSet words{"bool",     "break",  "case",     "char",   "const",    "continue", "default", "defined",
                               "do",       "else",   "enum",     "extern", "false",    "float",    "for",     "goto",
                               "if",       "int",    "long",     "printf", "restrict", "return",   "short",   "signed",
                               "size_t",   "sizeof", "static",   "struct", "switch",   "true",     "typedef", "union",
                               "unsigned", "void",   "volatile", "while"};
    return words.contains(name) || name.starts_with("__");
}

// The library stands in for the standard headers. Any other is an error only if the preprocessor reaches it.
std::string in_place_of_include(std::string_view directive) {
    static const NameSet standard{"assert", "ctype",  "errno",  "fenv",    "float",  "inttypes",
                                  "limits", "math",   "stdarg", "stdbool", "stddef", "stdint",
                                  "stdio",  "stdlib", "string", "tgmath",  "time"};
    const std::size_t start = std::min(directive.find_first_of("<\""), directive.size() - 1) + 1;
    const std::string_view header = directive.substr(start, directive.find_first_of(">\"", start) - start);
    const std::string_view stem = header.ends_with(".h")    ? header.substr(0, header.size() - 2)
                                  : header.starts_with('c') ? header.substr(1)
                                                            : "";
    if (standard.contains(stem)) return "";
    if (stem == "complex") {
        return "#error OpenCL has no complex numbers; compute the real and imaginary parts as doubles";
    }
    return fmt::format("#error {} cannot be included; if it is your own file, list it in source instead", header);
}

}  // namespace

Translator::Translator(std::string_view library, const NameSet& defined, Precision precision)
    : precision_(precision), defined_(defined) {
    for (const CToken& token : tokenize_c(library)) {
        if (!token.text.starts_with(sasmodels_prefix)) continue;
        const std::string_view name = token.text.substr(sasmodels_prefix.size());
        if (!defined.contains(name)) offered_.emplace(name);
    }
}

std::string Translator::operator()(std::string_view text) const {
    const std::vector<CToken> tokens = tokenize_c(text);
    std::string result;
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
        if (token->kind == CToken::Kind::Identifier) {
            const auto is_code = [](const CToken& other) { return other.kind != CToken::Kind::Inert; };
            const auto next = std::find_if(token + 1, tokens.end(), is_code);
            result += identifier(token->text, next == tokens.end() ? "" : next->text);
        } else if (token->kind == CToken::Kind::Number) {
            result += number(token->text);
        } else {
            result += is_include(*token) ? in_place_of_include(token->text) : std::string(token->text);
        }
    }
    return result;
}

std::string Translator::identifier(std::string_view name, std::string_view next) const {
    if (name == "register" || (name == "long" && next == "double")) return "";
    if (is_kept(name)) return std::string(name);
    // C has a function for each precision, such as expf and expl, and here one serves them all.
    const std::string_view stem = name.substr(0, name.size() - 1);
    const bool has_suffix = next == "(" && (name.ends_with('f') || name.ends_with('l')) && offered_.contains(stem);
    if (has_suffix && !offered_.contains(name) && !defined_.contains(name)) name = stem;
    return offered_.contains(name) ? fmt::format("{}{}", sasmodels_prefix, name) : fmt::format("{}_", name);
}

// A build option gives literals single precision, but there is none for half.
std::string Translator::number(std::string_view text) const {
    const std::string_view digits = text.substr(0, text.find_last_not_of("lL") + 1);
    const bool is_plain_float = digits.find_first_of(".eE") != std::string_view::npos &&
                                digits.find_first_not_of("0123456789.eE+-") == std::string_view::npos;
    if (!is_plain_float) return std::string(text);
    return std::string(digits) + (precision_ == Precision::Half ? "h" : "");
}

}  // namespace clprog::sas::detail
