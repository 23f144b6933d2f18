#include <fmt/format.h>

#include <filesystem>

#include "commands/commands.hpp"
#include "io/problem_source.hpp"
#include "plot/plot.hpp"

namespace clsas {

ExitStatus run(const PlotCommand& command) {
    check_plot_name(command.output, "--output");
    FrameReader reader(command.frames);
    std::vector<Trace> traces;
    for (const Frame& frame : reader.frames(command.files)) {
        Trace& trace =
            traces.emplace_back(Trace{std::filesystem::path(frame.file).filename(), reader.read_selected(frame)});
        if (!reader.is_series()) continue;
        const std::string set = fmt::format("{} {}", frame.dataset.value_or(0), trace.data.title);
        trace.name = command.files.size() > 1 ? trace.name + ": " + set : set;
    }
    const std::string title = command.files.size() == 1 ? std::filesystem::path(command.files.front()).filename() : "";
    write_plot(command.output, title, traces, command.axes);
    return Success;
}

}  // namespace clsas
