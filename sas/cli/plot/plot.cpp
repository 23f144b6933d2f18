#include "plot/plot.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "io/console.hpp"
#include "io/output_file.hpp"
#include "plot/gnuplot.hpp"

namespace clsas {
namespace {

std::string extension(const std::string& file) {
    std::string text = std::filesystem::path(file).extension().string();
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

std::string terminal(const std::string& file, const Figure& figure) {
    constexpr double pixels_per_inch = 96;
    if (extension(file) == ".pdf") {
        return fmt::format("pdfcairo font 'sans,15' pointscale 0.8 size {}in,{}in", figure.width / pixels_per_inch,
                           figure.height / pixels_per_inch);
    }
    return fmt::format("{} size {},{}",
                       extension(file) == ".svg" ? "svg font 'sans-serif,14'" : "pngcairo font 'sans,11'", figure.width,
                       figure.height);
}

}  // namespace

void check_plot_name(const std::string& file, std::string_view option) {
    if (file.empty() || extension(file) == ".svg" || extension(file) == ".png" || extension(file) == ".pdf") return;
    throw UsageError(fmt::format("{}: '{}' must end in .svg, .png or .pdf", option, file));
}

void write_figure(const std::string& file, const Figure& figure) {
    const auto setup =
        fmt::format("set encoding utf8\nset terminal {} noenhanced background 'white'\n", terminal(file, figure));
    replace_file(file, run_gnuplot(setup + figure.script));
}

void write_plot(const std::string& file, const std::string& title, const std::vector<Trace>& traces, Axes axes) {
    std::vector<Trace> curves;
    std::vector<Trace> scans;
    std::vector<Figure> figures;
    for (const Trace& trace : traces) {
        if (std::holds_alternative<clprog::sas::Pattern>(trace.data.points)) {
            figures.push_back(
                pattern_figure(traces.size() > 1 ? fmt::format("{} ({})", title, trace.name) : title, trace));
        } else {
            (std::holds_alternative<clprog::sas::Curve>(trace.data.points) ? curves : scans).push_back(trace);
        }
    }
    if (curves.empty() && axes != Axes::Log) report_once("--axes applies only to curves of I against q");
    if (!scans.empty()) figures.insert(figures.begin(), curve_figure(title, scans, axes));
    if (!curves.empty()) figures.insert(figures.begin(), curve_figure(title, curves, axes));
    for (std::size_t i = 0; i < figures.size(); ++i) write_figure(numbered_name(file, i, figures.size()), figures[i]);
}

}  // namespace clsas
