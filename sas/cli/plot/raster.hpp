#pragma once

#include <clprog/sas/points.hpp>
#include <cstddef>
#include <optional>
#include <vector>

namespace clsas {

/// A regular image over a list of pixels, which may lie on a warped grid and have holes.
struct Raster {
    struct Axis {
        double first = 0;  ///< centre of the first cell
        double step = 1;
        std::size_t cells = 1;
    };

    Axis x{};
    Axis y{};
    std::vector<std::optional<std::size_t>> pixel{};  ///< row by row, the index of the pixel that covers each cell
};

[[nodiscard]] Raster rasterise(const clprog::sas::Pattern& pattern);

}  // namespace clsas
