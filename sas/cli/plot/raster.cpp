#include "plot/raster.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace clsas {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double max_cells = 400;      // on a side; about the width of a panel on screen
constexpr double pixel_radius = 0.65;  // in pitches; more than 0.5, so that a warped grid leaves no gaps

// The median distance from a pixel to its next neighbour in the direction of `along`.
double pitch(std::span<const double> along, std::span<const double> across) {
    constexpr std::size_t samples = 50;
    std::vector<double> gaps;
    for (std::size_t i = 0; i < along.size(); i += along.size() / samples + 1) {
        double nearest = infinity;
        for (std::size_t j = 0; j < along.size(); ++j) {
            const double gap = std::abs(along[j] - along[i]);
            if (gap > 2 * std::abs(across[j] - across[i])) nearest = std::min(nearest, gap);
        }
        if (nearest < infinity) gaps.push_back(nearest);
    }
    if (gaps.empty()) return std::hypot(along.front(), across.front()) / 10;
    std::ranges::sort(gaps);
    return gaps[gaps.size() / 2];
}

Raster::Axis make_axis(std::span<const double> values, double pixel_pitch) {
    const auto [least, most] = std::ranges::minmax(values);
    const double width = most - least + pixel_pitch;
    const double pixels = std::round(width / pixel_pitch);
    const double cells = pixels > max_cells ? max_cells : pixels * std::floor(max_cells / pixels);
    return {least + (width / cells - pixel_pitch) / 2, width / cells, static_cast<std::size_t>(cells)};
}

// The cells that a pixel covers along one axis.
struct Footprint {
    Footprint(const Raster::Axis& axis, double value, double pixel_pitch) : centre((value - axis.first) / axis.step) {
        const double radius = std::max(pixel_radius * pixel_pitch / axis.step, 0.5);
        begin = static_cast<std::size_t>(std::max(std::ceil(centre - radius), 0.0));
        end = std::min(static_cast<std::size_t>(centre + radius + 1), axis.cells);
    }

    double centre;
    std::size_t begin;
    std::size_t end;
};

}  // namespace

Raster rasterise(const clprog::sas::Pattern& pattern) {
    const double pitch_x = pitch(pattern.qx, pattern.qy);
    const double pitch_y = pitch(pattern.qy, pattern.qx);
    Raster raster{make_axis(pattern.qx, pitch_x), make_axis(pattern.qy, pitch_y)};
    raster.pixel.resize(raster.x.cells * raster.y.cells);
    std::vector<double> nearest(raster.pixel.size(), infinity);
    for (std::size_t pixel = 0; pixel < pattern.qx.size(); ++pixel) {
        const Footprint columns(raster.x, pattern.qx[pixel], pitch_x);
        const Footprint rows(raster.y, pattern.qy[pixel], pitch_y);
        for (std::size_t row = rows.begin; row < rows.end; ++row) {
            for (std::size_t column = columns.begin; column < columns.end; ++column) {
                const std::size_t cell = row * raster.x.cells + column;
                const double distance =
                    std::hypot(static_cast<double>(column) - columns.centre, static_cast<double>(row) - rows.centre);
                if (distance >= nearest[cell]) continue;
                nearest[cell] = distance;
                raster.pixel[cell] = pixel;
            }
        }
    }
    return raster;
}

}  // namespace clsas
