#pragma once

#include <string>
#include <vector>

#include "plot/figure.hpp"

namespace clsas {

/// Throws UsageError unless the name is empty, or ends in .svg, .png or .pdf.
void check_plot_name(const std::string& file, std::string_view option);

/// An existing file is replaced only by a complete picture.
void write_figure(const std::string& file, const Figure& figure);

/// Curves share one picture and SESANS scans another, and each pattern has its own. Several get numbered names.
void write_plot(const std::string& file, const std::string& title, const std::vector<Trace>& traces, Axes axes);

}  // namespace clsas
