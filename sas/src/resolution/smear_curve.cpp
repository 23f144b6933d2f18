#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "resolution/smearing.hpp"

namespace clprog::sas::detail {
namespace {

using Pieces = std::vector<Piece>;

// The parts of a range on either side of zero, mirrored to be positive, each with the sign that it had.
std::vector<std::pair<Interval, double>> folded(double low, double high) {
    if (low >= 0) return {{{low, high}, 1}};
    return {{{0, high}, 1}, {{0, -low}, -1}};
}

Pieces pinhole(double q, double sigma) {
    Pieces pieces;
    for (const auto& part : folded(q - 2.5 * sigma, q + 3 * sigma)) {
        pieces.push_back({part.first, [=](double distance) {
                              const double t = (part.second * (part.first.low + distance) - q) / sigma;
                              return std::exp(-t * t / 2);
                          }});
    }
    return pieces;
}

Pieces slit_length_only(double q, double length) {
    const auto density = [q](double distance) { return (q + distance) / std::sqrt(distance * (2 * q + distance)); };
    return {{{q, std::hypot(q, length)}, density, true}};
}

// The density at a radius is the length of that circle's arc within the rectangle `along` by [0, length].
void add_rectangle(Interval along, double length, Pieces& pieces) {
    const auto arc = [=](double radius) {
        const auto angle_at = [radius](double x) {
            return std::atan2(std::sqrt(std::max((radius - x) * (radius + x), 0.0)), x);
        };
        const double top = std::min(angle_at(along.low), std::asin(std::min(length / radius, 1.0)));
        return radius * std::max(top - angle_at(along.high), 0.0);
    };
    std::vector<double> corners{along.low, along.high, std::hypot(along.low, length), std::hypot(along.high, length)};
    std::ranges::sort(corners);
    for (std::size_t k = 1; k < corners.size(); ++k) {
        const double start = corners[k - 1];
        pieces.push_back({{start, corners[k]}, [=](double distance) { return arc(start + distance); }, true});
    }
}

Pieces slit(double q, double length, double width) {
    // A side that moves q by less than this is lost to rounding.
    const double negligible = 1e-9 * q;
    const bool has_length = std::hypot(q, length) - q > negligible;
    if (width <= negligible) return has_length ? slit_length_only(q, length) : Pieces{};
    Pieces pieces;
    for (const auto& part : folded(q - width, q + width)) {
        if (has_length) {
            add_rectangle(part.first, length, pieces);
        } else {
            pieces.push_back({part.first, [](double) { return 1.0; }});
        }
    }
    return pieces;
}

// There are no pieces if the point has no width.
Pieces pieces_at(const Curve& curve, std::size_t point) {
    const double q = curve.q[point];
    return curve.dq[point] > 1e-9 * q ? pinhole(q, curve.dq[point])
                                      : slit(q, curve.slit_length[point], curve.slit_width[point]);
}

Interval support(const Pieces& pieces, double q) {
    Interval range{q, q};
    for (const Piece& piece : pieces)
        range = {std::min(range.low, piece.range.low), std::max(range.high, piece.range.high)};
    return range;
}

}  // namespace

Sampling smear_curve(const Curve& curve, const Fineness& fineness) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    Interval all{infinity, 0};
    double first_width = 1;
    for (std::size_t point = 0; point < curve.q.size(); ++point) {
        const Interval range = support(pieces_at(curve, point), curve.q[point]);
        all = {std::min(all.low, range.low), std::max(all.high, range.high)};
        if (range.high > 0) first_width = std::min(first_width, range.high / 32);
    }
    const Panels panels(all, first_width, fineness);
    std::vector<Panels::Row> rows;
    std::size_t weights = 0;
    for (std::size_t point = 0; point < curve.q.size(); ++point) {
        const double q = curve.q[point];
        const Pieces pieces = pieces_at(curve, point);
        Panels::Row& row = rows.emplace_back(pieces.empty() ? panels.row_at(q) : panels.row_over(support(pieces, q)));
        Panels::check_weights(weights += row.weights.size());
        for (const Piece& piece : pieces) panels.integrate(piece, row);
        const double total = std::accumulate(row.weights.begin(), row.weights.end(), 0.0);
        for (double& weight : row.weights) weight /= total;
    }
    return panels.sampling(rows);
}

}  // namespace clprog::sas::detail
