// Which separator a text uses, and what its rows look like.
#pragma once

#include "text/fields.hpp"
#include "text/text.hpp"

#include <bit>
#include <cstdint>

namespace clprog::sas::data {

/// What kinds of field a line has. The masks cover its first 64 fields.
struct Shape {
    std::uint64_t number_mask = 0;
    std::uint64_t missing_mask = 0;
    std::size_t numbers = 0;
    std::size_t words = 0;
    std::size_t fields = 0;
    std::size_t width = 0;
    bool is_comment = false;

    [[nodiscard]] bool is_mostly_numbers() const { return numbers > 0 && numbers >= words && !is_comment; }
};

Shape shape_of(const Line& line, char separator);

/// How well a separator splits a sample of the lines into rows of numbers.
struct Dialect {
    char separator = 0;
    std::size_t score = 0;
    Shape row{};              ///< the commonest shape
    bool is_regular = false;  ///< all lines of bare numbers have as many fields

    [[nodiscard]] std::size_t first_column() const { return std::countr_zero(row.number_mask); }

    [[nodiscard]] bool fits(const Shape& shape) const {
        const bool is_complete = (row.number_mask & ~(shape.number_mask | shape.missing_mask)) == 0;
        const bool has_no_more = (shape.number_mask & ~row.number_mask) == 0 && shape.numbers <= row.numbers;
        const bool is_aligned = (separator != blanks || shape.words + row.words == 0) && shape.fields == row.fields;
        return !shape.is_comment && shape.numbers > 0 && is_complete && (has_no_more || is_aligned);
    }
};

/// The separator that gives the most rows of numbers. A text without any is an error.
Dialect choose_dialect(Lines lines);

}  // namespace clprog::sas::data
