#include "sasmodels/c_tokens.hpp"

#include <algorithm>

namespace clprog::sas::detail {
namespace {

using Kind = CToken::Kind;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) { return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool is_any_of(char c, std::string_view characters) { return characters.find(c) != std::string_view::npos; }

std::size_t word_length(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::find_if_not(text, is_word_character) - text.begin());
}

std::size_t number_length(std::string_view text) {
    std::size_t end = 1;
    while (end < text.size() && (is_word_character(text[end]) || text[end] == '.' ||
                                 (is_any_of(text[end], "+-") && is_any_of(text[end - 1], "eEpP")))) {
        ++end;
    }
    return end;
}

// An unclosed quote ends with its line.
std::size_t quoted_length(std::string_view text) {
    std::size_t end = 1;
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2U : 1U;
    return end < text.size() && text[end] == text[0] ? end + 1 : end;
}

std::string_view directive_name(std::string_view text) {
    const std::string_view rest = text.substr(std::min(text.find_first_not_of(" \t", 1), text.size()));
    return rest.substr(0, word_length(rest));
}

std::size_t directive_length(std::string_view text) {
    const std::string_view name = directive_name(text);
    if (name == "include") return std::min(text.find('\n'), text.substr(0, text.find('\n')).find("/*"));
    if (name == "line" || name == "pragma" || name == "error" || name == "warning") {
        return text.find('\n');
    }
    return static_cast<std::size_t>(name.data() - text.data()) + name.size();
}

CToken first_token(std::string_view text, bool in_directive) {
    const auto token = [text](Kind kind, std::size_t length) { return CToken{kind, text.substr(0, length)}; };
    if (text.starts_with("//")) return token(Kind::Inert, text.find('\n'));
    if (text.starts_with("/*")) return token(Kind::Inert, std::min(text.find("*/", 2), text.size()) + 2);
    if (text.starts_with("\\\n")) return token(Kind::Inert, 2);
    if (text.starts_with("\\\r\n")) return token(Kind::Inert, 3);
    if (text[0] == '#' && !in_directive) return token(Kind::Inert, directive_length(text));
    if (is_any_of(text[0], "\"'")) return token(Kind::Inert, quoted_length(text));
    if (is_any_of(text[0], " \t\r\n\f\v")) return token(Kind::Inert, 1);
    if (is_digit(text[0]) || (text.size() > 1 && text[0] == '.' && is_digit(text[1]))) {
        return token(Kind::Number, number_length(text));
    }
    return is_word_character(text[0]) ? token(Kind::Identifier, word_length(text)) : token(Kind::Symbol, 1);
}

std::size_t next_significant(const std::vector<CToken>& tokens, std::size_t index) {
    ++index;
    while (index < tokens.size() && tokens[index].kind == Kind::Inert) ++index;
    return index;
}

bool is_at(const std::vector<CToken>& tokens, std::size_t index, std::string_view text) {
    return index < tokens.size() && tokens[index].text == text;
}

// Does not rely on file scope, which a brace in each arm of an #if would put out of step.
bool names_function_definition(const std::vector<CToken>& tokens, std::size_t index) {
    index = next_significant(tokens, index);
    if (!is_at(tokens, index, "(")) return false;
    do {
        index = next_significant(tokens, index);
    } while (index < tokens.size() && !is_at(tokens, index, "(") && !is_at(tokens, index, ")"));
    return is_at(tokens, index, ")") && is_at(tokens, next_significant(tokens, index), "{");
}

bool names_variable(const std::vector<CToken>& tokens, std::size_t index) {
    const std::size_t next = next_significant(tokens, index);
    return tokens[index].at_file_scope && (is_at(tokens, next, "=") || is_at(tokens, next, "["));
}

}  // namespace

std::vector<CToken> tokenize_c(std::string_view text) {
    std::vector<CToken> tokens;
    int depth = 0;
    bool in_directive = false;
    bool after_define = false;
    while (!text.empty()) {
        CToken token = first_token(text, in_directive);
        if (token.text == "\n") {
            in_directive = after_define = false;
        } else if (!in_directive && token.text[0] == '#') {
            in_directive = true;
            after_define = directive_name(token.text) == "define";
        } else if (token.kind == Kind::Identifier) {
            token.names_macro = after_define;
            after_define = false;
        } else if (!in_directive && token.kind == Kind::Symbol) {
            if (is_any_of(token.text[0], "([{")) ++depth;
            if (is_any_of(token.text[0], ")]}")) --depth;
        }
        token.in_directive = in_directive;
        token.at_file_scope = depth == 0 && !in_directive;
        text.remove_prefix(token.text.size());
        tokens.push_back(token);
    }
    return tokens;
}

bool is_include(const CToken& token) {
    return token.kind == Kind::Inert && token.text.starts_with('#') && directive_name(token.text) == "include";
}

NameSet defined_names(const std::vector<CToken>& tokens) {
    NameSet names;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        if (tokens[index].kind != Kind::Identifier) continue;
        if (tokens[index].names_macro || names_function_definition(tokens, index) || names_variable(tokens, index)) {
            names.emplace(tokens[index].text);
        }
    }
    return names;
}

}  // namespace clprog::sas::detail
