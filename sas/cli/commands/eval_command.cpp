#include <fmt/format.h>

#include <utility>

#include "commands/commands.hpp"
#include "commands/session.hpp"
#include "io/grids.hpp"
#include "io/measurement.hpp"
#include "io/values.hpp"
#include "plot/plot.hpp"

namespace clsas {
namespace {

std::vector<double> parse_grid(const std::string& text, std::string_view option, bool linear) {
    const auto fields = split(text, ':');
    if (fields.size() != 3) throw UsageError(fmt::format("{}: expected MIN:MAX:N, not '{}'", option, text));
    const double first = parse_number(fields[0], option);
    const double last = parse_number(fields[1], option);
    const std::size_t count = parse_count(fields[2], 1, max_grid_points, option);
    if (first < 0) throw UsageError(fmt::format("{}: MIN must not be negative in '{}'", option, text));
    if (last < first) throw UsageError(fmt::format("{}: MAX must not be less than MIN in '{}'", option, text));
    if (linear) return linear_grid(first, last, count);
    if (first == 0) throw UsageError(fmt::format("{}: a logarithmic grid cannot start at 0; add --linear", option));
    return logarithmic_grid(first, last, count);
}

sas::Pattern parse_detector(const std::string& text) {
    const auto fields = split(text, ':');
    if (fields.size() != 2) throw UsageError(fmt::format("--detector: expected QMAX:N, not '{}'", text));
    const double q_max = parse_number(fields[0], "--detector");
    if (q_max <= 0) throw UsageError(fmt::format("--detector: QMAX must be positive in '{}'", text));
    return detector_grid(q_max, parse_count(fields[1], 2, max_detector_side, "--detector"));
}

// Without a file, the data set has points and no intensity.
sas::DataSet requested_data(const EvalCommand& command) {
    if (command.file) return load_measurement(*command.file, command.data);
    if (!command.detector.empty()) return {.points = parse_detector(command.detector)};
    if (command.spin_echo.empty()) return {.points = sas::Curve{parse_grid(command.q, "--q", command.linear)}};
    if (!command.resolution.wavelength) throw UsageError("--spin-echo needs --wavelength");
    return {.points = sas::SpinEcho{parse_grid(command.spin_echo, "--spin-echo", true)}};
}

struct Column {
    std::string_view name;
    std::span<const double> values;
};

std::vector<Column> abscissa_columns(const sas::Curve& curve) { return {{"q", curve.q}}; }
std::vector<Column> abscissa_columns(const sas::Pattern& pattern) { return {{"qx", pattern.qx}, {"qy", pattern.qy}}; }
std::vector<Column> abscissa_columns(const sas::SpinEcho& echo) { return {{"spin_echo_length", echo.length}}; }

void print_csv(const sas::DataSet& data, std::span<const double> model) {
    constexpr std::size_t chunk_bytes = 1 << 16;
    auto columns = std::visit([](const auto& points) { return abscissa_columns(points); }, data.points);
    columns.push_back({"I", model});
    if (!data.intensity.empty()) columns.push_back({"I_data", data.intensity});
    if (!data.error.empty()) columns.push_back({"dI_data", data.error});

    std::string text;
    for (const auto& column : columns) text += fmt::format("{},", column.name);
    text.back() = '\n';
    for (std::size_t i = 0; i < model.size(); ++i) {
        for (const auto& column : columns) text += fmt::format("{},", column.values[i]);
        text.back() = '\n';
        if (text.size() > chunk_bytes) print(std::exchange(text, {}));
    }
    print(text);
}

}  // namespace

ExitStatus run(const EvalCommand& command) {
    if (!command.plot.empty()) check_plot_name(command.plot);
    const auto parameters = parse_assignments(command.assignments);
    const sas::Model model(command.model);
    sas::DataSet data = requested_data(command);
    apply_resolution(data.points, command.resolution);
    for (const auto& notice : data.notices) report_warning(fmt::format("{}: {}", *command.file, notice));

    Session session(command.compute);
    const auto result = session.bind(model, data.points)(parameters);
    for (const auto& warning : result.warnings) report_warning(warning);
    print_csv(data, result.intensity);
    if (!command.plot.empty()) {
        const auto title = command.file ? fmt::format("{}: {}", *command.file, command.model) : command.model;
        write_plot(command.plot, title, data, result.intensity);
    }
    return Success;
}

}  // namespace clsas
