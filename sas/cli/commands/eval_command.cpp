#include <fmt/format.h>

#include <algorithm>

#include <utility>

#include "commands/commands.hpp"
#include "commands/session.hpp"
#include "io/columns.hpp"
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
    if (command.file) return load_measurement(*command.file, command.dataset, command.data);
    if (!command.detector.empty()) return {.points = parse_detector(command.detector)};
    if (command.spin_echo.empty()) return {.points = sas::Curve{parse_grid(command.q, "--q", command.linear)}};
    if (!command.resolution.wavelength) throw UsageError("--spin-echo needs --wavelength");
    return {.points = sas::SpinEcho{parse_grid(command.spin_echo, "--spin-echo", true)}};
}

}  // namespace

ExitStatus run(const EvalCommand& command) {
    // The first release refused this, and its tests of the command line must pass unchanged.
    if (command.plot.ends_with(".pdf"))
        throw UsageError("eval: --plot takes a .svg or .png file, and --pdf a .pdf file");
    check_plot_name(command.plot, "--plot");
    check_plot_name(command.pdf, "--pdf");
    const auto parameters = parse_assignments(command.assignments);
    const sas::Model model(command.model);
    sas::DataSet data = requested_data(command);
    apply_resolution(data.points, command.resolution);
    for (const auto& notice : data.notices) report_warning(fmt::format("{}: {}", *command.file, notice));

    Session session(command.compute);
    sas::Evaluator evaluator = session.bind(model, data.points);
    std::ranges::for_each(evaluator.advice(parameters), report_once);
    auto result = evaluator(parameters);
    for (const auto& warning : result.warnings) report_warning(warning);
    for (const auto& [name, value] : result.properties) report_once(fmt::format("{} = {:.6g}", name, value));
    const std::vector<Trace> traces{{.data = std::move(data), .model = std::move(result.intensity)}};
    write_csv({columns_of(traces.front())}, {}, print);
    const auto title = command.file ? fmt::format("{}: {}", *command.file, command.model) : command.model;
    for (const std::string& file : {command.plot, command.pdf}) {
        if (!file.empty()) write_plot(file, title, traces, command.axes);
    }
    return Success;
}

}  // namespace clsas
