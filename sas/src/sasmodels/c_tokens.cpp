#include "sasmodels/c_tokens.hpp"

#include <algorithm>
#include <utility>

#include "common/c_lexer.hpp"

namespace clprog::sas::detail {
namespace {

using common::Lexeme;
using Kind = CToken::Kind;

Kind kind_of(const Lexeme& lexeme) {
    switch (lexeme.kind) {
        case Lexeme::Kind::Identifier:
            return Kind::Identifier;
        case Lexeme::Kind::Number:
            return Kind::Number;
        case Lexeme::Kind::Quoted:
            return Kind::Quoted;
        default:
            return Kind::Symbol;
    }
}

bool holds_no_code(std::string_view directive) {
    static const NameSet names{"include", "line", "pragma", "error", "warning"};
    return names.contains(directive);
}

class Tokenizer {
public:
    void add(const common::LogicalLine& line) {
        std::span<const Lexeme> lexemes = line.lexemes;
        const std::string_view directive = line.directive();
        if (!directive.empty()) {
            const std::size_t count = holds_no_code(directive) ? lexemes.size() : 2;
            std::string text = std::string(1, '#').append(directive);
            for (const Lexeme& lexeme : lexemes.first(count).subspan(2)) {
                text.append(lexeme.follows_space ? " " : "").append(lexeme.text);
            }
            add_directive(std::move(text), lexemes[0].line);
            lexemes = lexemes.subspan(count);
        }
        for (const Lexeme& lexeme : lexemes) {
            add_lexeme(lexeme, !directive.empty());
            tokens_.back().names_macro = directive == "define" && &lexeme == lexemes.data();
        }
        if (line.unclosed_comment != 0) {
            add_directive("#error a comment is never closed", std::max(line.unclosed_comment, line_ + 1));
        }
    }

    [[nodiscard]] std::vector<CToken> tokens() && { return std::move(tokens_); }

private:
    std::string line_ends_until(std::size_t line, std::string_view line_end) {
        std::string text;
        for (; line_ < line; ++line_) text += line_end;
        return text;
    }

    void add_directive(std::string text, std::size_t line) {
        tokens_.push_back({.kind = Kind::Directive,
                           .text = std::move(text),
                           .space_before = line_ends_until(line, "\n"),
                           .in_directive = true});
    }

    void add_lexeme(const Lexeme& lexeme, bool in_directive) {
        if (!in_directive && lexeme.kind == Lexeme::Kind::Symbol) {
            if (lexeme.text.find_first_of("([{") == 0) ++depth_;
            if (lexeme.text.find_first_of(")]}") == 0) --depth_;
        }
        const std::string line_ends = line_ends_until(lexeme.line, in_directive ? "\\\n" : "\n");
        tokens_.push_back({.kind = kind_of(lexeme),
                           .text = std::string(lexeme.text),
                           .space_before = line_ends + (lexeme.follows_space ? " " : ""),
                           .at_file_scope = depth_ == 0 && !in_directive,
                           .in_directive = in_directive});
    }

    std::vector<CToken> tokens_;
    std::size_t line_ = 1;
    int depth_ = 0;
};

// An index before the first token wraps round, and so is out of range too.
bool is_at(std::span<const CToken> tokens, std::size_t index, std::string_view text) {
    return index < tokens.size() && tokens[index].text == text;
}

// Does not rely on file scope, since a brace in each branch of an #if makes the count of braces wrong.
bool names_function_definition(std::span<const CToken> tokens, std::size_t index) {
    if (tokens[index].in_directive || !is_at(tokens, index + 1, "(")) return false;
    index += 2;
    while (index < tokens.size() && !is_at(tokens, index, "(") && !is_at(tokens, index, ")")) ++index;
    if (!is_at(tokens, index++, ")")) return false;
    while (index < tokens.size() && tokens[index].in_directive) ++index;
    return is_at(tokens, index, "{");
}

bool names_variable(std::span<const CToken> tokens, std::size_t index) {
    return tokens[index].at_file_scope && (is_at(tokens, index + 1, "=") || is_at(tokens, index + 1, "["));
}

bool is_tested(std::span<const CToken> tokens, std::size_t index) {
    const std::size_t before = is_at(tokens, index - 1, "(") ? index - 2 : index - 1;
    return is_at(tokens, before, "#ifdef") || is_at(tokens, before, "#ifndef") || is_at(tokens, before, "defined");
}

}  // namespace

std::vector<CToken> tokenize_c(std::string_view text) {
    common::Lexer lexer(text);
    Tokenizer tokenizer;
    while (const auto line = lexer.next_line()) tokenizer.add(*line);
    return std::move(tokenizer).tokens();
}

void DefinedNames::add(std::span<const CToken> tokens) {
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const CToken& token = tokens[index];
        if (token.kind != Kind::Identifier) continue;
        if (token.names_macro) macros.insert(token.text);
        if (names_function_definition(tokens, index) || names_variable(tokens, index)) objects.insert(token.text);
        if (is_tested(tokens, index)) tested.insert(token.text);
    }
}

}  // namespace clprog::sas::detail
