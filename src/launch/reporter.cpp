#include "launch/reporter.hpp"

#include <cstdio>
#include <iostream>

#include "core/text.hpp"

namespace clprog::detail {
namespace {

std::string milliseconds(double seconds) {
    char text[32];
    std::snprintf(text, sizeof text, "%.3f ms", seconds * 1e3);
    return text;
}

// One write for each line, so that threads do not interleave.
void log_line(const std::string& line) { std::clog << "clprog: " + line + '\n' << std::flush; }

}  // namespace

void Reporter::built(const CachedProgram& program, const Device& device, bool from_cache) const {
    if (!verbose) return;
    const std::string subject = joined(program.kernel_names()) + " for " + device.name();
    log_line(from_cache ? "reused " + subject : "built " + subject + " in " + milliseconds(program.build_seconds()));
    if (!from_cache && !program.log().empty()) log_line(program.log());
}

void Reporter::called(const KernelInfo& kernel, const Grid& grid, const CallReport& report) const {
    if (!verbose) return;
    log_line(kernel.name + " [" + extent_text(grid.size(), grid.dimensions()) +
             "]: " + counted(report.allocations, "allocation") + ", upload " + counted(report.uploaded_bytes, "byte") +
             " in " + milliseconds(report.upload_seconds) + ", kernel " + milliseconds(report.kernel_seconds) +
             ", readback " + counted(report.downloaded_bytes, "byte") + " in " + milliseconds(report.download_seconds));
}

}  // namespace clprog::detail
