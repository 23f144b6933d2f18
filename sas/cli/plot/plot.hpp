#pragma once

#include <clprog/sas/data.hpp>
#include <span>
#include <string>

namespace clsas {

/// Throws UsageError unless the name ends in .svg or .png.
void check_plot_name(const std::string& file);

/// Draws the model at the points of `data`, and the data and residuals too if it has intensities.
/// An existing file is replaced only by a complete picture.
void write_plot(const std::string& file, const std::string& title, const clprog::sas::DataSet& data,
                std::span<const double> model);

}  // namespace clsas
