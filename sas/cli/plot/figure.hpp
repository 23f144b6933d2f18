#pragma once

#include <clprog/sas/data.hpp>
#include <span>
#include <string>

namespace clsas {

struct Figure {
    int width = 0;  ///< in pixels
    int height = 0;
    std::string script{};  ///< for gnuplot, with its data and without a terminal
};

/// Curves for 1D and SESANS, images for 2D.
[[nodiscard]] Figure draw_figure(const std::string& title, const clprog::sas::DataSet& data,
                                 std::span<const double> model);

}  // namespace clsas
