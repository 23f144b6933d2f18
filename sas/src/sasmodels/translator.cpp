#include "sasmodels/translator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sasmodels/library.hpp"

namespace clprog::sas::detail {
namespace {

// `double` and `inline` are not here, because the library redefines them.
bool is_keyword(std::string_view name) {
    static const NameSet words{"bool",     "break",  "case",     "char",   "const",    "continue", "default", "defined",
                               "do",       "else",   "enum",     "extern", "false",    "float",    "for",     "goto",
                               "if",       "int",    "long",     "printf", "restrict", "return",   "short",   "signed",
                               "size_t",   "sizeof", "static",   "struct", "switch",   "true",     "typedef", "union",
                               "unsigned", "void",   "volatile", "while"};
    return words.contains(name);
}

// sasmodels has its constants and switches as macros, and most of its other helpers as functions.
bool is_macro_in_sasmodels(std::string_view name) {
    return std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; }) || name == "constant" ||
           name == "pconstant" || name == "pglobal";
}

// The library replaces the standard headers. Any other header is an error only if the preprocessor reaches it.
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

Translator::Translator(std::string_view library, DefinedNames defined, Precision precision)
    : precision_(precision), defined_(std::move(defined)) {
    for (const CToken& token : tokenize_c(library)) {
        if (token.text.starts_with(sasmodels_prefix)) library_.insert(token.text.substr(sasmodels_prefix.size()));
    }
}

std::string Translator::initial_macros() const {
    std::string text;
    for (const std::string& name : defined_.macros) {
        const std::string builtin = builtin_spelling(name);
        // In sasmodels `#ifndef square` holds, since square is a function.
        const bool must_seem_undefined = defined_.tested.contains(name) && !is_macro_in_sasmodels(name);
        if (builtin.empty() || defined_.objects.contains(name) || must_seem_undefined) continue;
        text += fmt::format("#define {}_ {}\n", name, builtin);
    }
    return text;
}

std::string Translator::operator()(std::string_view text) const {
    const std::vector<CToken> tokens = tokenize_c(text);
    std::string result;
    std::string_view macro;  // whose definition this is
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const CToken& token = tokens[index];
        if (token.kind == CToken::Kind::Directive || !token.in_directive) macro = {};
        result += token.space_before;
        if (token.kind == CToken::Kind::Number) {
            result += number(token.text);
        } else if (token.kind != CToken::Kind::Identifier) {
            result += token.text.starts_with("#include") ? in_place_of_include(token.text) : token.text;
        } else if (token.text == macro && !defined_.objects.contains(macro) && !builtin_spelling(macro).empty()) {
            result += builtin_spelling(macro);  // as in `#define exp(x) exp(-fabs(x))`
        } else if (index > 0 && tokens[index - 1].text == "#undef" && library_.contains(token.text)) {
            result += token.text + "_";  // the library keeps its own
        } else {
            result += identifier(token, index + 1 < tokens.size() ? std::string_view(tokens[index + 1].text) : "");
        }
        if (token.names_macro) macro = token.text;
    }
    return result;
}

std::string Translator::builtin_spelling(std::string_view name) const {
    if (is_keyword(name)) return std::string(name);
    return library_.contains(name) ? fmt::format("{}{}", sasmodels_prefix, name) : "";
}

std::string Translator::identifier(const CToken& token, std::string_view next) const {
    const std::string& name = token.text;
    if (name == "register" || (name == "long" && next == "double")) return "";
    if (name.starts_with("__") || (is_keyword(name) && !defined_.macros.contains(name))) return name;
    if (defined_.contains(name)) return name + "_";
    if (library_.contains(name)) return builtin_spelling(name);

    // C has a function for each precision, such as expf and expl, and here one serves them all.
    const std::string stem = name.substr(0, name.size() - 1);
    const bool is_call = next == "(" || (token.in_directive && defined_.macros.contains(stem));
    const bool has_suffix = is_call && (name.ends_with('f') || name.ends_with('l')) && library_.contains(stem);
    return has_suffix ? builtin_spelling(stem) : name + "_";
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
