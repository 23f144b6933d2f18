// The one scanner of C source: it joins continued lines, drops comments, and cuts the rest into preprocessing tokens.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clprog::detail {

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

}  // namespace clprog::detail
