#include "source/local_arrays.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "common/c_lexer.hpp"

namespace clprog::detail {
namespace {

using Tokens = std::span<const std::string_view>;

std::vector<std::string_view> unconditional_tokens(common::Lexer& lexer) {
    std::vector<std::string_view> tokens;
    int open_conditionals = 0;
    while (const auto line = lexer.next_line()) {
        const std::string_view directive = line->directive();
        if (directive.starts_with("if")) ++open_conditionals;
        if (directive == "endif") --open_conditionals;
        if (!directive.empty() || open_conditionals > 0) continue;
        for (const common::Lexeme& lexeme : line->lexemes) tokens.push_back(lexeme.text);
    }
    return tokens;
}

/// The tokens between the braces of the function's definition; none if it is not found.
Tokens body_of(Tokens tokens, std::string_view function) {
    int depth = 0;
    bool follows_name = false;
    auto start = tokens.begin();
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
        if (depth == 0 && (*token == function || *token == ";")) follows_name = *token == function;
        if (*token == "{" && depth++ == 0) start = token;
        if (*token == "}" && --depth == 0 && follows_name) return {start + 1, token};
    }
    return {};
}

/// `declaration` starts at the address space. A pointer, a cast or a scalar has one of the other symbols before any
/// `[`.
bool is_large_array(Tokens declaration) {
    const auto symbol = std::ranges::find_if(declaration, [](std::string_view token) {
        return token == "[" || token == "*" || token == "(" || token == ")" || token == "=" || token == ";";
    });
    if (declaration.end() - symbol < 4 || *symbol != "[") return false;
    const bool has_few_elements = symbol[1].size() == 1 && symbol[1] <= "8" && symbol[2] == "]" && symbol[3] != "[";
    return !has_few_elements;
}

}  // namespace

bool declares_local_array(std::string_view source, std::string_view kernel) {
    common::Lexer lexer(source);
    const std::vector<std::string_view> tokens = unconditional_tokens(lexer);
    const Tokens body = body_of(tokens, kernel);
    for (std::size_t i = 0; i < body.size(); ++i) {
        if ((body[i] == "local" || body[i] == "__local") && is_large_array(body.subspan(i))) return true;
    }
    return false;
}

}  // namespace clprog::detail
