#include "io/measurement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/values.hpp"

namespace clsas {

std::vector<std::string> reading_notices(const sas::DataSet& data) {
    auto notices = data.notices;
    if (data.dropped_rows > 0) {
        notices.push_back(fmt::format("dropped {} {} whose q or I is not finite, or whose q is 0", data.dropped_rows,
                                      data.dropped_rows == 1 ? "row" : "rows"));
    }
    return notices;
}

sas::DataSet chosen_data_set(const std::vector<sas::DataSet>& sets, const std::string& file,
                             std::optional<std::size_t> dataset) {
    const std::size_t index = dataset.value_or(0);
    if (index >= sets.size()) {
        throw sas::DataError(
            fmt::format("{}: there is no data set {}; the file has {}, counted from 0", file, index, sets.size()));
    }
    sas::DataSet data = sets[index];
    if (sets.size() > 1 && !dataset) {
        data.notices.push_back(fmt::format("using the first of {} data sets; --dataset picks another", sets.size()));
    }
    return data;
}

sas::DataSet load_measurement(const std::string& file, std::optional<std::size_t> dataset, const DataOptions& options) {
    const auto range = parse_interval(options.q_range.empty() ? ":" : options.q_range, "--q-range");
    const auto sets = sas::read_data(file, {.q_unit = options.q_unit, .columns = options.columns});
    const sas::DataSet all = chosen_data_set(sets, file, dataset);
    sas::DataSet data = all.within(range.low, range.high);
    if (data.size() == 0) {
        const auto [least, most] = std::ranges::minmax(all.abscissa());
        throw sas::DataError(fmt::format("{}: no point lies in --q-range {}; the data run from {:g} to {:g}", file,
                                         options.q_range, least, most));
    }
    data.notices = reading_notices(data);
    return data;
}

void apply_resolution(sas::Points& points, const sas::ResolutionOverride& resolution) {
    try {
        sas::override_resolution(points, resolution);
    } catch (const sas::InputError& error) {
        throw UsageError(error.what());
    }
}

}  // namespace clsas
