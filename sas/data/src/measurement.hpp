// What every reader delivers: columns as the file has them. One step then makes data sets of them.
#pragma once

#include <clprog/sas/data.hpp>

#include <map>
#include <numbers>
#include <string>
#include <vector>

namespace clprog::sas::data {

enum class Quantity {
    Q,
    Intensity,
    Error,
    Dq,  ///< a negative one is a slit length
    SlitLength,
    SlitWidth,
    Qx,
    Qy,
    DqParallel,
    DqPerpendicular,
    DqX,
    DqY,
    Shadow,  ///< the share of the point that the beam stop leaves lit
    Mask,    ///< not 0 where the point is masked
    SpinEchoLength,
    Wavelength,
    Unused,         ///< known, and of no use here
    OtherAbscissa,  ///< an angle, a time or the like, where q was expected
    Unknown,
};

struct Column {
    std::vector<double> values{};
    std::string unit{};  ///< as written; empty if the file names none
};

/// Has Intensity and either Q, Qx and Qy, or SpinEchoLength and Wavelength. All columns are equally long.
struct Measurement {
    std::string title{};
    std::map<Quantity, Column> columns{};
    std::vector<std::string> notices{};
    std::string customary_q_unit{};  ///< the format's own, for when neither the file nor the user names one
    double acceptance = std::numbers::pi / 2;

    [[nodiscard]] bool has(Quantity quantity) const { return columns.contains(quantity); }
};

/// Converts the units, drops the unusable rows and settles the resolution. Gives no data set if no row is left,
/// and two for a curve that joins pinhole and slit points.
std::vector<DataSet> to_data_sets(Measurement measurement, const ReadOptions& options);

}  // namespace clprog::sas::data
