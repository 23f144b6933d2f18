#include <fmt/format.h>

#include <filesystem>

#include "commands/commands.hpp"
#include "io/frames.hpp"
#include "io/values.hpp"

namespace clsas {

ExitStatus run(const PlotCommand& command) {
    const auto name_of = [](const std::string& file) { return std::filesystem::path(file).filename().string(); };
    FrameReader reader(command.data);
    std::vector<Trace> traces;
    for (const Frame& frame : reader.frames(command.files)) {
        Trace& trace = traces.emplace_back(Trace{name_of(frame.file), reader.read_unmasked(frame)});
        if (!reader.splits_files()) continue;
        const std::string set = fmt::format("{} {}", frame.dataset.value_or(0), trace.data.title);
        trace.name = command.files.size() > 1 ? trace.name + ": " + set : set;
    }
    const auto pictures = picture_files(command.output, command.axes, points_of(traces));
    OutputFiles files(input_files({}, {}, command.files, command.data), pictures);
    files.draw_traces(pictures, command.files.size() == 1 ? name_of(command.files.front()) : "", traces, command.axes);
    return files.finish();
}

}  // namespace clsas
