#include "cuda/translate/tokens.hpp"

#include <algorithm>

#include "clprog/error.hpp"
#include "core/concat.hpp"

namespace clprog::cuda {

using detail::concat;

namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || (c & 0x80) != 0;
}

std::size_t number_length(std::string_view text) {
    std::size_t length = 1;
    for (; length < text.size(); ++length) {
        const char c = text[length];
        const bool signs_exponent =
            (c == '+' || c == '-') && std::string_view("eEpP").find(text[length - 1]) != std::string_view::npos;
        if (!is_word_character(c) && c != '.' && !signs_exponent) break;
    }
    return length;
}

// 0 for a stray quote, which is legal in skipped blocks and in #error.
std::size_t quoted_length(std::string_view text) {
    for (std::size_t i = 1; i < text.size() && text[i] != '\n'; i += text[i] == '\\' ? 2 : 1) {
        if (text[i] == text[0]) return i + 1;
    }
    return 0;
}

std::size_t symbol_length(std::string_view text) {
    if (text.starts_with("<<=") || text.starts_with(">>=") || text.starts_with("...")) return 3;
    if (text.size() < 2) return 1;
    const auto first_is_in = [&](std::string_view set) { return set.find(text[0]) != std::string_view::npos; };
    const bool doubled = text[1] == text[0] && first_is_in("+-<>&|#:");
    return doubled || (text[1] == '=' && first_is_in("+-*/%&|^<>=!")) || text.starts_with("->") ? 2 : 1;
}

std::pair<TokenKind, std::size_t> first_token(std::string_view text) {
    if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
        return {TokenKind::Number, number_length(text)};
    }
    if (is_word_character(text[0])) {
        return {TokenKind::Identifier, std::ranges::find_if_not(text, is_word_character) - text.begin()};
    }
    if ((text[0] == '"' || text[0] == '\'') && quoted_length(text) > 0) return {TokenKind::Quoted, quoted_length(text)};
    return {TokenKind::Symbol, symbol_length(text)};
}

// Source with its continued lines joined, and the offset at which each physical line after the first begins.
struct Spliced {
    std::string text;
    std::vector<std::size_t> line_starts;
};

Spliced splice(std::string_view source) {
    Spliced spliced;
    while (!source.empty()) {
        std::string_view line = source.substr(0, source.find('\n'));
        source.remove_prefix(std::min(line.size() + 1, source.size()));
        line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
        if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
        spliced.text += line;
        if (line.ends_with('\\')) {
            spliced.text.pop_back();
        } else {
            spliced.text += '\n';
        }
        spliced.line_starts.push_back(spliced.text.size());
    }
    return spliced;
}

}  // namespace

bool Token::is_one_of(std::string_view words) const {
    if (text.empty() || kind == TokenKind::Cuda) return false;
    for (auto at = words.find(text); at != std::string_view::npos; at = words.find(text, at + 1)) {
        const std::size_t end = at + text.size();
        if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
    }
    return false;
}

Token Token::with(std::string new_text, TokenKind new_kind) const {
    return {.kind = new_kind, .text = std::move(new_text), .location = location, .follows_space = follows_space};
}

void fail_at(const Token& token, const std::string& message) {
    const auto& [file, line] = token.location;
    throw BuildError("the program does not compile for CUDA",
                     concat(file ? *file : "<source>", ":", line, ": error: ", message, "\n"));
}

std::vector<Tokens> tokenize(std::string_view source, const std::string& file) {
    const auto [text, line_starts] = splice(source);
    std::vector<Tokens> lines(1);
    Token token;
    token.location.file = std::make_shared<const std::string>(file);
    std::size_t line = 0;
    for (std::size_t at = 0; at < text.size();) {
        while (line_starts[line] <= at) ++line;
        token.location.line = static_cast<long>(line) + 1;

        const std::string_view rest = std::string_view(text).substr(at);
        bool is_space = true;
        if (rest.starts_with("//")) {
            at += std::min(rest.find('\n'), rest.size());
        } else if (rest.starts_with("/*")) {
            const auto end = rest.find("*/", 2);
            if (end == std::string_view::npos) fail_at(token, "this comment is never closed");
            at += end + 2;
        } else if (std::string_view(" \t\n\r\f\v\0", 7).find(rest[0]) != std::string_view::npos) {
            if (rest[0] == '\n' && !lines.back().empty()) lines.emplace_back();
            ++at;
        } else {
            const auto [kind, length] = first_token(rest);
            lines.back().push_back(token.with(std::string(rest.substr(0, length)), kind));
            at += length;
            is_space = false;
        }
        token.follows_space = is_space;
    }
    if (lines.back().empty()) lines.pop_back();
    return lines;
}

const Token& peek(TokenSpan tokens, std::size_t index) {
    static const Token nothing;
    return index < tokens.size() ? tokens[index] : nothing;
}

std::size_t closing(TokenSpan tokens, std::size_t open) {
    int depth = 0;
    for (std::size_t i = open; i < tokens.size(); ++i) {
        if (tokens[i].kind != TokenKind::Symbol) continue;
        if (tokens[i].opens()) ++depth;
        if (tokens[i].closes() && --depth == 0) return i;
    }
    fail_at(tokens[open], concat("this '", tokens[open].text, "' is never closed"));
}

TokenSpan enclosed(TokenSpan tokens, std::size_t open) {
    return tokens.subspan(open + 1, closing(tokens, open) - open - 1);
}

std::vector<TokenSpan> split(TokenSpan tokens, std::string_view separator) {
    std::vector<TokenSpan> parts;
    std::size_t start = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].opens()) {
            i = closing(tokens, i);
        } else if (tokens[i] == separator) {
            parts.push_back(tokens.subspan(start, i - start));
            start = i + 1;
        }
    }
    if (start < tokens.size()) parts.push_back(tokens.subspan(start));
    return parts;
}

void append(Tokens& tokens, TokenSpan more) { tokens.insert(tokens.end(), more.begin(), more.end()); }

std::string spell(TokenSpan tokens) {
    std::string text;
    for (const Token& token : tokens) text += (token.follows_space && !text.empty() ? " " : "") + token.text;
    return text;
}

std::string quote(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') quoted += '\\';
        quoted += c;
    }
    return quoted + '"';
}

std::string print(TokenSpan tokens) {
    constexpr long longest_gap = 8;
    std::string text;
    Location at;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        const long gap = token.location.line - at.line;
        if (token.kind == TokenKind::Pragma) {
            text += '\n' + token.text;
            at = {};
            continue;
        }
        if (token.location.file != at.file || gap < 0 || gap > longest_gap) {
            text += concat("\n#line ", std::max(token.location.line, 1L), " ", quote(*token.location.file), "\n");
        } else if (gap > 0) {
            text.append(static_cast<std::size_t>(gap), '\n');
        } else if (token.follows_space || !(token.is_one_of("( ) [ ] , ;") || tokens[i - 1].is_one_of("( ["))) {
            text += ' ';  // neighbours from different macros must not fuse
        }
        text += token.text;
        at = token.location;
    }
    return text + '\n';
}

}  // namespace clprog::cuda
