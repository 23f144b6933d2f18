#include "resolution/panel.hpp"

#include <algorithm>
#include <cmath>

#include "quadrature/gauss.hpp"

namespace clprog::sas::detail {
namespace {

constexpr double step_phase = 12;  // of a density's own oscillations, in one step of its integration

// On [-1, 1], with the weights of the barycentric formula: Berrut and Trefethen, SIAM Review 46 (2004) 501.
struct Nodes {
    Panel::Weights x{}, weight{}, barycentric{};

    Nodes() {
        const Rule rule = legendre_rule(SAS_BLOCK);
        for (std::size_t k = 0; k < SAS_BLOCK; ++k) {
            x[k] = rule[k].x;
            weight[k] = rule[k].weight;
            barycentric[k] = (k % 2 == 0 ? 1 : -1) * std::sqrt((1 - x[k] * x[k]) * weight[k]);
        }
    }
};

const Nodes& nodes() {
    static const Nodes nodes;
    return nodes;
}

// Calls `add(t, weight)` for each node of a Gauss rule on a range.
template <class Add>
void integrate(double from, double to, Add add) {
    const Nodes& rule = nodes();
    for (std::size_t k = 0; k < SAS_BLOCK; ++k)
        add(from + (to - from) * (1 + rule.x[k]) / 2, rule.weight[k] * (to - from));
}

}  // namespace

double Panel::node(std::size_t index) const { return range_.low + range_.length() * (1 + nodes().x[index]) / 2; }

void Panel::add_point(double q, double weight, Weights& weights) const {
    const Nodes& rule = nodes();
    const double x = 2 * (q - range_.low) / range_.length() - 1;
    Weights basis{};
    for (std::size_t k = 0; k < SAS_BLOCK; ++k) basis[k] = rule.barycentric[k] / (x - rule.x[k] + 1e-100);
    double total = 0;
    for (const double value : basis) total += value;
    for (std::size_t k = 0; k < SAS_BLOCK; ++k) weights[k] += weight / total * basis[k];
}

void Panel::add_piece(const Piece& piece, Weights& weights) const {
    const double start = piece.range.low;
    const double length = piece.range.length();
    const double low = std::max(range_.low - start, 0.0);
    const double high = std::min(range_.high - start, length);
    if (!(low < high)) return;
    const auto add = [&](double distance, double weight) {
        add_point(start + distance, weight * piece.density(distance), weights);
    };
    // Well inside a piece, the panel's own nodes are a Gauss rule for it.
    const double clearance = piece.ends == Piece::Ends::Smooth ? 0 : range_.length() / 2;
    const double end_clearance = piece.ends == Piece::Ends::RootAtBoth ? clearance : 0;
    if (range_.low >= start + clearance && range_.high <= piece.range.high - end_clearance &&
        piece.frequency * range_.length() < step_phase / 2) {
        for (std::size_t k = 0; k < SAS_BLOCK; ++k) {
            weights[k] += nodes().weight[k] * range_.length() * piece.density(node(k) - start);
        }
    } else if (piece.ends == Piece::Ends::RootAtStart) {
        // It is smooth in the root of the distance. Steps shrink towards the start, since the singularity of the piece
        // before may lie just behind it.
        const auto add_root = [&](double root, double weight) { add(root * root, 2 * root * weight); };
        double to = std::sqrt(high);
        for (int cut = 0; cut < 5 && to / 4 > std::sqrt(low); ++cut, to /= 4) integrate(to / 4, to, add_root);
        integrate(std::sqrt(low), to, add_root);
    } else if (piece.ends == Piece::Ends::RootAtBoth) {
        integrate(std::asin(std::sqrt(low / length)), std::asin(std::sqrt(high / length)),
                  [&](double angle, double weight) {
                      const double sine = std::sin(angle);
                      add(length * sine * sine, 2 * length * sine * std::cos(angle) * weight);
                  });
    } else {
        const int steps = 1 + static_cast<int>((high - low) * piece.frequency / step_phase);
        for (int k = 0; k < steps; ++k)
            integrate(low + (high - low) * k / steps, low + (high - low) * (k + 1) / steps, add);
    }
}

std::vector<double> Panel::error_modes() {
    std::vector<double> modes;
    for (unsigned degree = SAS_BLOCK - SAS_PANEL_MODES; degree < SAS_BLOCK; ++degree) {
        for (std::size_t k = 0; k < SAS_BLOCK; ++k) {
            modes.push_back((2 * degree + 1) * nodes().weight[k] * std::legendre(degree, nodes().x[k]));
        }
    }
    return modes;
}

}  // namespace clprog::sas::detail
