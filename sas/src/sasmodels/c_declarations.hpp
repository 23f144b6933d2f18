// Just enough of C's grammar to tell which names are pointers and arrays, and in which function.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sasmodels/c_tokens.hpp"

namespace clprog::sas::detail {

/// C without its directives. A place is an index into the tokens that are left.
class CCode {
public:
    explicit CCode(std::span<const CToken> tokens);

    [[nodiscard]] std::size_t size() const { return tokens_.size(); }

    /// Gives an empty token for a place beyond either end.
    [[nodiscard]] const CToken& operator[](std::size_t place) const;
    [[nodiscard]] bool is(std::size_t place, std::string_view text) const { return (*this)[place].text == text; }
    [[nodiscard]] bool is_name(std::size_t place) const { return (*this)[place].kind == CToken::Kind::Identifier; }

    /// The place after the token, or after the whole bracket that it opens.
    [[nodiscard]] std::size_t skip(std::size_t place) const { return place < size() ? ends_[place] : place + 1; }

    /// The place of the comma, semicolon or closing bracket that ends the expression at this place.
    [[nodiscard]] std::size_t end_of_expression(std::size_t place) const;

    /// Where each argument starts, given the opening parenthesis.
    [[nodiscard]] std::vector<std::size_t> arguments(std::size_t opening) const;

private:
    std::vector<const CToken*> tokens_;
    std::vector<std::size_t> ends_;
};

/// One variable, parameter or function of a declaration.
struct CDeclarator {
    std::size_t type_begin = 0;  ///< the words that the whole declaration starts with
    std::size_t type_end = 0;
    std::size_t begin = 0;  ///< of its stars, if it has any
    std::size_t name = 0;   ///< where it would be, for a parameter without one
    std::size_t stars = 0;
    std::size_t dimensions = 0;
    std::string_view function{};  ///< its own name, or that of the function around it; empty for global data
    std::optional<std::size_t> parameter{};
    bool is_function = false;
    bool has_value = false;
};

struct CDeclarations {
    std::vector<CDeclarator> declarators{};
    std::vector<std::string_view> function_at{};  ///< for each place, the function defined last before it
};

/// Accepts any text, and passes over what it does not know.
[[nodiscard]] CDeclarations find_declarations(const CCode& code);

}  // namespace clprog::sas::detail
