#pragma once

#include <clprog/error.hpp>
#include <clprog/sas/parameters.hpp>
#include <clprog/sas/points.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clprog::sas {

/// A data file that is unreadable, damaged, ambiguous or too large. The message names the cause and the place.
class DataError : public Error {
public:
    using Error::Error;
};

enum class ResolutionKind { None, Pinhole, Slit };

/// What the file or its reader says of one point.
enum class PointFlag : std::uint8_t {
    Masked = 1,          ///< not to be fitted; its error, if there are errors, is 0 as well
    Shadowed = 2,        ///< lies mostly behind the beam stop
    BadError = 4,        ///< the error was missing or negative, and is now 0
    BadWidth = 8,        ///< the same for a resolution width
    Mirrored = 16,       ///< the abscissa was negative
    SlitAndPinhole = 32  ///< had both kinds of resolution, and keeps the slit
};

/// One measured curve, pattern or SESANS scan, in the units of `Points` and in the file's order.
struct DataSet {
    std::string title{};                 ///< UTF-8 on one line; empty if the file gives none
    Points points{};                     ///< each resolution list is empty or has one value for each point
    std::vector<double> intensity{};     ///< finite; in 1/cm, or 1/(Å² cm) for SESANS
    std::vector<double> error{};         ///< one standard deviation, 0 where unknown; empty if none is positive
    std::size_t dropped_rows = 0;        ///< rows left out, since q or I is not finite or q is 0
    std::vector<std::string> notices{};  ///< what else the user should know about this reading
    std::vector<std::uint8_t> flags{};   ///< the sum of each point's PointFlags; empty if no point has any

    [[nodiscard]] std::size_t size() const { return intensity.size(); }

    [[nodiscard]] bool has_flag(std::size_t point, PointFlag flag) const {
        return point < flags.size() && (flags[point] & static_cast<std::uint8_t>(flag)) != 0;
    }

    /// |q| of each point, or the spin-echo length for SESANS.
    [[nodiscard]] std::vector<double> abscissa() const;

    [[nodiscard]] ResolutionKind resolution() const;

    /// The points with these indices, in this order, with the notices that hold for them.
    /// An index past the end is a DataError.
    [[nodiscard]] DataSet subset(std::span<const std::size_t> indices) const;

    /// The points whose abscissa lies in [low, high], which may be none.
    [[nodiscard]] DataSet within(double low, double high) const;

    /// The points that are not masked, which may be none. A fit takes only these.
    [[nodiscard]] DataSet unmasked() const;
};

struct ReadOptions {
    /// The unit of q, such as "1/nm", for a file that names none. Empty means 1/Å. A unit named by the file wins.
    std::string q_unit{};

    /// What the columns of a text file hold, such as "q,I,_,dI" or "q=1,I=4,dI=5". Empty means that the file tells.
    std::string columns{};
};

/// Every data set of a file, in order: at least one, none of them empty. The format is recognised by content.
/// Throws DataError, whose message starts with the path.
[[nodiscard]] std::vector<DataSet> read_data(const std::filesystem::path& file, const ReadOptions& options = {});

/// The same for the bytes of a file.
[[nodiscard]] std::vector<DataSet> parse_data(std::string_view bytes, const ReadOptions& options = {});

/// A distribution of your own, from a text file with a value and its weight on each line. Throws DataError.
[[nodiscard]] WeightTable read_weight_table(const std::filesystem::path& file);

/// A resolution profile, from such a file with an offset and its weight on each line. Throws DataError.
[[nodiscard]] Profile read_profile(const std::filesystem::path& file);

}  // namespace clprog::sas
