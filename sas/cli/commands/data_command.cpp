#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "commands/commands.hpp"
#include "io/frames.hpp"
#include "io/json_output.hpp"
#include "io/table.hpp"

namespace clsas {
namespace {

std::string kind_name(const sas::Points& points) {
    if (std::holds_alternative<sas::Curve>(points)) return "1d";
    return std::holds_alternative<sas::Pattern>(points) ? "2d" : "sesans";
}

std::string resolution_name(sas::ResolutionKind kind) {
    if (kind == sas::ResolutionKind::None) return "none";
    return kind == sas::ResolutionKind::Pinhole ? "pinhole" : "slit";
}

Json summary_json(const sas::DataSet& data) {
    const auto [least, most] = std::ranges::minmax(data.abscissa());
    const bool sesans = std::holds_alternative<sas::SpinEcho>(data.points);
    return {{"kind", kind_name(data.points)},
            {"points", data.size()},
            {sesans ? "z_min" : "q_min", least},
            {sesans ? "z_max" : "q_max", most},
            {"i_sum", std::accumulate(data.intensity.begin(), data.intensity.end(), 0.0)},
            {"has_errors", !data.error.empty()},
            {"resolution", resolution_name(data.resolution())}};
}

Row summary_row(std::size_t index, const sas::DataSet& data) {
    const auto [least, most] = std::ranges::minmax(data.abscissa());
    const bool sesans = std::holds_alternative<sas::SpinEcho>(data.points);
    return {std::to_string(index),
            kind_name(data.points),
            std::to_string(data.size()),
            fmt::format("{:.4g} to {:.4g} {}", least, most, sesans ? "A" : "1/A"),
            data.error.empty() ? "no" : "yes",
            resolution_name(data.resolution()),
            data.title};
}

}  // namespace

ExitStatus run(const DataCommand& command) {
    const auto sets = sas::read_data(command.file, command.reading);
    std::vector<Json> summaries;
    std::vector<Row> rows{{"Set", "Kind", "Points", "Range", "Errors", "Resolution", "Title"}};
    for (std::size_t index = 0; index < sets.size(); ++index) {
        const auto place = sets.size() > 1 ? fmt::format("{}, data set {}", command.file, index) : command.file;
        for (const auto& notice : reading_notices(sets[index])) report_warning(fmt::format("{}: {}", place, notice));
        summaries.push_back(summary_json(sets[index]));
        rows.push_back(summary_row(index, sets[index]));
    }
    print(command.json ? json_line(summaries) : aligned(rows));
    return Success;
}

}  // namespace clsas
