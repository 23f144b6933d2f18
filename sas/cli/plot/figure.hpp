// The pictures that clsas draws, as gnuplot scripts.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/columns.hpp"
#include "io/trace.hpp"
#include "plot/axes.hpp"

namespace clsas {

struct Figure {
    int width = 0;  ///< in pixels
    int height = 0;
    std::string script{};  ///< with its data and without a terminal
};

/// Curves, or SESANS scans, on common axes, with their residuals below.
[[nodiscard]] Figure curve_figure(const std::string& title, std::span<const Trace> traces, Axes axes);

/// Images of a pattern's data, model and residuals.
[[nodiscard]] Figure pattern_figure(const std::string& title, const Trace& trace);

/// A histogram of each quantity, and for each pair the regions that hold 68% and 95% of the samples.
[[nodiscard]] Figure corner_figure(const std::string& title, const Columns& samples);

/// One quantity through the frames of a series.
struct QuantitySeries {
    struct Point {
        std::size_t frame = 0;
        double value = 0;
        double error = 0;
    };

    std::string name{};
    std::vector<Point> points{};
};

[[nodiscard]] Figure series_figure(const std::vector<QuantitySeries>& series);

}  // namespace clsas
