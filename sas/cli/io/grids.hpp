// Regular sets of points, for curves and patterns that come with no data.
#pragma once

#include <clprog/sas/points.hpp>
#include <cstddef>
#include <vector>

namespace clsas {

constexpr std::size_t max_grid_points = 10'000'000;
constexpr std::size_t max_detector_side = 3000;

[[nodiscard]] std::vector<double> linear_grid(double first, double last, std::size_t count);
[[nodiscard]] std::vector<double> logarithmic_grid(double first, double last, std::size_t count);

/// A square detector from -`q_max` to `q_max`, row by row. A pixel at q = 0 is left out, as in data files.
[[nodiscard]] clprog::sas::Pattern detector_grid(double q_max, std::size_t side);

}  // namespace clsas
