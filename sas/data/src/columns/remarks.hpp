// What the text around a table says of it.
#pragma once

#include "measurement/measurement.hpp"
#include "text/text.hpp"

#include <optional>

namespace clprog::sas::data {

/// Each member is empty if nothing is said of it.
struct Remarks {
    std::string q_unit{};
    std::string intensity_unit{};
    std::optional<std::size_t> line_with_nanometres{};
    std::optional<std::size_t> line_with_two_theta{};
    std::string other_abscissa{};  ///< the start of a message: where and what it is
    std::optional<StatedSlit> slit_length{};
    std::optional<StatedSlit> slit_width{};
    std::optional<bool> is_desmeared{};

    /// These, with their gaps filled from the others.
    [[nodiscard]] Remarks or_else(const Remarks& others) const;
};

Remarks read_remarks(Lines lines);

std::string find_title(Lines header);

/// For the columns that name no unit of their own.
void add_remarked_units(const Remarks& remarks, Measurement& measurement);

/// For a first column that is only assumed to be q: refuses it if it is said to be something else.
void check_remarked_abscissa(const Remarks& remarks, Measurement& measurement);

/// For a curve that has no column for its slit, and has not been desmeared.
void add_remarked_slit(const Remarks& remarks, Measurement& measurement);

}  // namespace clprog::sas::data
