// Units as files spell them: "1/A", "nm^-1", "Å⁻¹", "n_m^-1", "A-2 cm-1", "1/(m sr)".
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clprog::sas::data {

/// A power of length: 10^decades Å^power.
struct Unit {
    int power = 0;
    int decades = 0;
};

constexpr Unit angstrom{1, 0};
constexpr Unit per_angstrom{-1, 0};
constexpr Unit per_centimetre{-1, -8};
constexpr Unit per_square_angstrom_centimetre{-3, -8};

/// The text may have a plotting program's markup, or be a whole label such as "I(q) (cm-1)".
std::optional<Unit> parse_unit(std::string_view text);

/// What a value in the named unit is multiplied by to give it in `target`; nothing if the two do not compare.
std::optional<double> conversion(std::string_view text, Unit target);

/// The longest start of the text that is a length or its reciprocal, or else nothing.
std::string leading_unit_of_length(std::string_view text);

/// The size of the named unit of angle in radians.
std::optional<double> radians_in(std::string_view text);

}  // namespace clprog::sas::data
