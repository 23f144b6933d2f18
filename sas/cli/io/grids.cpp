#include "io/grids.hpp"

#include <cmath>

namespace clsas {

std::vector<double> linear_grid(double first, double last, std::size_t count) {
    std::vector<double> grid(count, first);
    for (std::size_t i = 1; i < count; ++i) {
        grid[i] = std::lerp(first, last, static_cast<double>(i) / static_cast<double>(count - 1));
    }
    return grid;
}

std::vector<double> logarithmic_grid(double first, double last, std::size_t count) {
    auto grid = linear_grid(std::log10(first), std::log10(last), count);
    for (double& value : grid) value = std::pow(10.0, value);
    grid.back() = last;
    grid.front() = first;
    return grid;
}

clprog::sas::Pattern detector_grid(double q_max, std::size_t side) {
    const auto axis = linear_grid(-q_max, q_max, side);
    clprog::sas::Pattern pattern;
    for (const double qy : axis) {
        for (const double qx : axis) {
            if (qx == 0 && qy == 0) continue;
            pattern.qx.push_back(qx);
            pattern.qy.push_back(qy);
        }
    }
    return pattern;
}

}  // namespace clsas
