#include "plot/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "io/console.hpp"
#include "plot/gnuplot.hpp"

namespace clsas {
namespace {

namespace sas = clprog::sas;

std::string lowercase_extension(const std::filesystem::path& file) {
    std::string text = file.extension().string();
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

std::string gnuplot_terminal(std::string_view extension, const Figure& figure) {
    constexpr double pixels_per_inch = 96;
    if (extension == ".pdf") {
        return fmt::format("pdfcairo font 'sans,15' pointscale 0.8 size {}in,{}in", figure.width / pixels_per_inch,
                           figure.height / pixels_per_inch);
    }
    return fmt::format("{} size {},{}", extension == ".svg" ? "svg font 'sans-serif,14'" : "pngcairo font 'sans,11'",
                       figure.width, figure.height);
}

}  // namespace

bool is_picture_name(const std::filesystem::path& file) {
    const std::string extension = lowercase_extension(file);
    return extension == ".svg" || extension == ".png" || extension == ".pdf";
}

std::string render(const Figure& figure, const std::filesystem::path& file) {
    const std::string extension = lowercase_extension(file);
    const std::string picture =
        run_gnuplot(fmt::format("set encoding utf8\nset terminal {} noenhanced background 'white'\n{}",
                                gnuplot_terminal(extension, figure), figure.script));
    return extension == ".svg" ? with_text_escaped(picture) : picture;
}

void check_axes(Axes axes, const PointSets& points) {
    const auto is_curve = [](const sas::Points* one) { return std::holds_alternative<sas::Curve>(*one); };
    if (axes == Axes::Log || std::ranges::any_of(points, is_curve)) return;
    throw UsageError("--axes has no effect on a 2D pattern or on SESANS, which have their own axes; leave it out");
}

std::vector<std::vector<std::size_t>> group_into_pictures(const PointSets& points) {
    std::vector<std::vector<std::size_t>> pictures(2);
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (std::holds_alternative<sas::Pattern>(*points[i])) {
            pictures.push_back({i});
        } else {
            pictures[std::holds_alternative<sas::Curve>(*points[i]) ? 0 : 1].push_back(i);
        }
    }
    std::erase_if(pictures, [](const auto& members) { return members.empty(); });
    return pictures;
}

Figure traces_figure(const std::string& title, const std::vector<Trace>& traces, std::size_t picture, Axes axes) {
    const auto pictures = group_into_pictures(points_of(traces));
    std::vector<Trace> shown;
    for (const std::size_t i : pictures.at(picture)) shown.push_back(traces[i]);
    const Trace& first = shown.front();
    if (!std::holds_alternative<sas::Pattern>(first.data.points)) return curve_figure(title, shown, axes);
    return pattern_figure(traces.size() > 1 ? fmt::format("{} ({})", title, first.name) : title, first);
}

}  // namespace clsas
