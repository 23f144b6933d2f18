// The one scanner of C source: it joins continued lines, drops comments, and cuts the rest into preprocessing tokens.
// It is all in this header, so that the framework can use it without linking fmt and toml++.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clprog::common {

struct Lexeme {
    enum class Kind { Identifier, Number, Quoted, Symbol };

    Kind kind;
    std::string_view text;  ///< lasts as long as the Lexer
    std::size_t line;       ///< physical, from 1
    bool follows_space;
};

/// What the preprocessor sees as one line. Backslashes and block comments may spread it over several physical ones.
struct LogicalLine {
    std::vector<Lexeme> lexemes;
    std::string_view source;  ///< as it was written, with its last newline, if that has one
    std::size_t last_line = 0;
    std::size_t unclosed_comment = 0;  ///< the line on which a comment that never ends begins, or 0

    /// The name after `#`; empty if it is no directive.
    [[nodiscard]] std::string_view directive() const {
        return lexemes.size() > 1 && lexemes[0].text == "#" ? lexemes[1].text : "";
    }
};

class Lexer {
public:
    /// The source must outlive the lexer.
    explicit Lexer(std::string_view source);

    /// Every logical line in turn, empty ones too.
    [[nodiscard]] std::optional<LogicalLine> next_line();

private:
    /// Where a physical line ends, in `spliced_` and in `source_`.
    struct LineEnd {
        std::size_t spliced;
        std::size_t source;
    };

    /// The physical line of the character at `position_`.
    [[nodiscard]] std::size_t current_line();

    std::string_view source_;
    std::string spliced_;
    std::vector<LineEnd> line_ends_;
    std::size_t position_ = 0;
    std::size_t passed_lines_ = 0;
    std::size_t source_position_ = 0;
};

namespace c_syntax {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline bool is_word_character(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || (c & 0x80) != 0;
}

inline std::size_t number_length(std::string_view text) {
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
inline std::size_t quoted_length(std::string_view text) {
    for (std::size_t i = 1; i < text.size() && text[i] != '\n'; i += text[i] == '\\' && text[i + 1] != '\n' ? 2 : 1) {
        if (text[i] == text[0]) return i + 1;
    }
    return 0;
}

inline std::size_t symbol_length(std::string_view text) {
    if (text.starts_with("<<=") || text.starts_with(">>=") || text.starts_with("...")) return 3;
    if (text.size() < 2) return 1;
    const auto first_is_in = [&](std::string_view set) { return set.find(text[0]) != std::string_view::npos; };
    const bool doubled = text[1] == text[0] && first_is_in("+-<>&|#:");
    return doubled || (text[1] == '=' && first_is_in("+-*/%&|^<>=!")) || text.starts_with("->") ? 2 : 1;
}

inline std::pair<Lexeme::Kind, std::size_t> first_token(std::string_view text) {
    if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
        return {Lexeme::Kind::Number, number_length(text)};
    }
    if (is_word_character(text[0])) {
        return {Lexeme::Kind::Identifier, std::ranges::find_if_not(text, is_word_character) - text.begin()};
    }
    if ((text[0] == '"' || text[0] == '\'') && quoted_length(text) > 0)
        return {Lexeme::Kind::Quoted, quoted_length(text)};
    return {Lexeme::Kind::Symbol, symbol_length(text)};
}

}  // namespace c_syntax

inline Lexer::Lexer(std::string_view source) : source_(source) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    while (!source.empty()) {
        std::string_view line = source.substr(0, source.find('\n'));
        source.remove_prefix(std::min(line.size() + 1, source.size()));
        line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
        if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
        const bool is_continued = line.ends_with('\\');
        spliced_ += line.substr(0, line.size() - (is_continued ? 1 : 0));
        if (!is_continued || source.empty()) spliced_ += '\n';
        line_ends_.push_back({spliced_.size(), source_.size() - source.size()});
    }
}

inline std::size_t Lexer::current_line() {
    while (line_ends_[passed_lines_].spliced <= position_) ++passed_lines_;
    return passed_lines_ + 1;
}

inline std::optional<LogicalLine> Lexer::next_line() {
    if (position_ == spliced_.size()) return std::nullopt;
    LogicalLine line;
    bool follows_space = position_ > 0;
    while (spliced_[position_] != '\n') {
        const std::string_view rest = std::string_view(spliced_).substr(position_);
        const std::size_t lexemes = line.lexemes.size();
        if (rest.starts_with("//")) {
            position_ += rest.find('\n');
        } else if (rest.starts_with("/*")) {
            const std::size_t end = rest.find("*/", 2);
            if (end == std::string_view::npos) line.unclosed_comment = current_line();
            position_ += end == std::string_view::npos ? rest.size() - 1 : end + 2;
        } else if (std::string_view(" \t\r\f\v\0", 6).find(rest[0]) != std::string_view::npos) {
            ++position_;
        } else {
            const auto [kind, length] = c_syntax::first_token(rest);
            line.lexemes.push_back({kind, rest.substr(0, length), current_line(), follows_space});
            position_ += length;
        }
        follows_space = line.lexemes.size() == lexemes;
    }
    line.last_line = current_line();
    const std::size_t start = std::exchange(source_position_, line_ends_[passed_lines_].source);
    line.source = source_.substr(start, source_position_ - start);
    ++position_;
    return line;
}

}  // namespace clprog::common
