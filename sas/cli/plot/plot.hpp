#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "plot/figure.hpp"

namespace clsas {

/// Whether the name ends in .svg, .png or .pdf.
[[nodiscard]] bool is_picture_name(const std::filesystem::path& file);

/// The bytes of the figure, in the format that the file's extension names.
[[nodiscard]] std::string render(const Figure& figure, const std::filesystem::path& file);

/// Throws UsageError if axes other than the default would have no effect, because none of the data sets is a curve.
void check_axes(Axes axes, const PointSets& points);

/// The indices of the data sets in each picture. All curves share the first picture and all SESANS scans the next, and
/// each pattern has its own.
[[nodiscard]] std::vector<std::vector<std::size_t>> group_into_pictures(const PointSets& points);

/// One of those pictures.
[[nodiscard]] Figure traces_figure(const std::string& title, const std::vector<Trace>& traces, std::size_t picture,
                                   Axes axes);

}  // namespace clsas
