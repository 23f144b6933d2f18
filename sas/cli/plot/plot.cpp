#include "plot/plot.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "io/console.hpp"
#include "plot/figure.hpp"
#include "plot/gnuplot.hpp"

namespace clsas {
namespace {

std::string extension(const std::string& file) {
    std::string text = std::filesystem::path(file).extension().string();
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

void replace_file(const std::string& file, const std::string& bytes) {
    const std::string draft = fmt::format("{}.{}.part", file, getpid());
    std::ofstream stream(draft, std::ios::binary);
    stream << bytes;
    stream.close();
    std::error_code error;
    if (stream) {
        std::filesystem::rename(draft, file, error);
    } else {
        error.assign(errno, std::generic_category());
    }
    if (stream && !error) return;
    std::remove(draft.c_str());
    throw std::system_error(error, "cannot write " + file);
}

}  // namespace

void check_plot_name(const std::string& file) {
    if (extension(file) != ".svg" && extension(file) != ".png") {
        throw UsageError(fmt::format("--plot: '{}' must end in .svg or .png", file));
    }
}

void write_plot(const std::string& file, const std::string& title, const clprog::sas::DataSet& data,
                std::span<const double> model) {
    const Figure figure = draw_figure(title, data, model);
    const auto terminal =
        fmt::format("set encoding utf8\nset terminal {} size {},{} noenhanced background 'white'\n",
                    extension(file) == ".svg" ? "svg font 'sans-serif,14'" : "pngcairo font 'sans,11'", figure.width,
                    figure.height);
    replace_file(file, run_gnuplot(terminal + figure.script));
}

}  // namespace clsas
