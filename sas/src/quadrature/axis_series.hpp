#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "quadrature/gauss.hpp"

namespace clprog::sas::detail {

/// The spread of a particle's axis under jitter, as a series of spherical harmonics.
///
/// For an axial particle F² = Σ (2l + 1) c_l(|q|) P_l(q̂·axis) over even l, so its mean over the jitter needs only the
/// means of the Legendre polynomials P_l. Those depend on the direction of q alone, and this class gives them
/// by the addition theorem for spherical harmonics (DLMF, section 14.30).
class AxisSeries {
public:
    /// The rules hold the jitter's angles in radians, and resolve `degree`. Harmonics below `error` are left out.
    /// An empty rule for phi stands for an even spread over the whole turn.
    AxisSeries(const Rule& theta, const Rule& phi, std::size_t degree, double error);

    /// How many harmonics of phi count, which the work is in proportion to.
    [[nodiscard]] static std::size_t width_of(const Rule& phi, std::size_t degree, double error);

    /// How many even degrees count, from 0 on.
    [[nodiscard]] std::size_t orders() const { return orders_; }

    /// The means for each unit vector, which is in the frame of the view. Each takes `stride` entries of the result.
    [[nodiscard]] std::vector<double> legendre_means(std::span<const std::array<double, 3>> directions,
                                                     std::size_t stride) const;

private:
    struct Harmonic {
        double cosine, sine;        // the means of cos(m phi) and sin(m phi), doubled unless m is 0
        std::vector<double> means;  // over theta, of the associated Legendre function of each even degree
    };

    std::vector<Harmonic> harmonics_;  // by m
    std::size_t orders_ = 1;
};

/// The matrix that takes the values of F² at the nodes of a polar rule to its (2l + 1) c_l. It has a row for each node,
/// with an entry for each of the first `orders` even l.
[[nodiscard]] std::vector<double> legendre_projection(const Rule& polar, std::size_t orders);

}  // namespace clprog::sas::detail
