// Tells the formats apart, and turns what their readers find into data sets.
#include <clprog/sas/data.hpp>

#include "common/error.hpp"
#include "common/file.hpp"
#include "formats/formats.hpp"
#include "limits.hpp"
#include "text/decode.hpp"
#include "units.hpp"

namespace clprog::sas {
namespace data {
namespace {

/// The signature may follow a user block of 512 bytes times a power of two.
bool is_hdf5(std::string_view bytes) {
    for (std::size_t at = 0; at < bytes.size(); at = std::max<std::size_t>(512, 2 * at)) {
        if (bytes.substr(at).starts_with("\x89HDF\r\n\x1A\n")) return true;
    }
    return false;
}

/// SasView heads its column files with "<X> <Y>", so a bracket alone does not tell.
bool is_xml(std::string_view text) {
    text = trim(text);
    return text.starts_with("<?xml") || text.starts_with("<!") || (text.starts_with('<') && contains(text, "SASroot"));
}

/// For the formats that say themselves what each value is.
std::vector<Measurement> without_choice(std::vector<Measurement> measurements, const ReadOptions& options) {
    for (Measurement& measurement : measurements) {
        if (!options.columns.empty())
            measurement.notices.emplace_back("--columns does not apply to this format, and is not used");
    }
    return measurements;
}

std::vector<Measurement> read_measurements(std::string_view bytes, const ReadOptions& options) {
    if (is_hdf5(bytes)) {
#ifdef CLPROG_HAS_HDF5
        return without_choice(read_nxcansas(bytes), options);
#else
        fail("this is an HDF5 file, but clprog was built without HDF5; install libhdf5-dev and build again");
#endif
    }
    const std::string text = decode(bytes);
    if (is_xml(text)) {
#ifdef CLPROG_HAS_PUGIXML
        return without_choice(read_cansas_xml(text), options);
#else
        fail("this is an XML file, but clprog was built without pugixml; install libpugixml-dev and build again");
#endif
    }
    const std::vector<Line> lines = split_lines(text);
    for (const auto read : {read_sesans, read_isis_pattern}) {
        if (auto found = read(lines); !found.empty()) return without_choice(std::move(found), options);
    }
    for (const auto read : {read_pdh, read_isis_curves}) {
        if (auto found = read(lines, options); !found.empty()) return found;
    }
    return read_columns(lines, options, Order::Customary);
}

}  // namespace
}  // namespace data

std::vector<DataSet> parse_data(std::string_view bytes, const ReadOptions& options) {
    using namespace data;
    if (!options.q_unit.empty() && !conversion(options.q_unit, per_angstrom)) {
        fail(quote(options.q_unit), " is not a unit of q; use one such as 1/A, 1/nm or 1/m");
    }
    common::failing_as<DataError>([&] { common::check_file_size(bytes.size(), max_file_bytes); });
    std::vector<Measurement> measurements = read_measurements(bytes, options);
    if (measurements.size() > max_data_sets) fail("more data sets than the limit of ", max_data_sets);

    std::vector<DataSet> sets;
    std::size_t points = 0;
    std::size_t empty = 0;
    for (Measurement& measurement : measurements) {
        points += measurement.columns.at(Quantity::Intensity).values.size();
        if (points > max_points) fail("more points than the limit of ", max_points);
        std::vector<DataSet> parts = to_data_sets(std::move(measurement), options);
        empty += parts.empty() ? 1 : 0;
        std::move(parts.begin(), parts.end(), std::back_inserter(sets));
    }
    if (sets.empty()) fail("none of its ", points, " rows has a finite intensity at a finite, non-zero q");
    if (empty > 0) {
        const std::string notice =
            message(empty, " of the file's ", measurements.size(), " data sets have no usable point, and are left out");
        for (DataSet& set : sets) set.notices.push_back(notice);
    }
    return sets;
}

std::vector<DataSet> read_data(const std::filesystem::path& file, const ReadOptions& options) {
    try {
        return parse_data(common::failing_as<DataError>([&] { return common::read_file(file, data::max_file_bytes); }),
                          options);
    } catch (const DataError& error) {
        data::fail(file.string(), ": ", error.what());
    }
}

}  // namespace clprog::sas
