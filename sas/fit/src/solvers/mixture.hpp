#pragma once

#include <span>
#include <vector>

#include "solvers/coordinate.hpp"

namespace clprog::sas::fitting {

/// A weighted sum of Student t densities, from which a sampler draws its proposals. Several of them follow separate
/// modes or a curved ridge, and their heavy tails let a walker that is far out come back.
/// Points lie one after another in a flat list.
class Mixture {
public:
    explicit Mixture(std::size_t dimensions) : dimensions_(dimensions) {}

    /// Fits up to `components` to the points, by expectation and maximisation.
    [[nodiscard]] static Mixture fitted(std::size_t dimensions, std::span<const double> points, std::size_t components,
                                        Random& random);

    /// Adds a component whose share is the integral of a Gaussian with this `precision` matrix and peak value.
    void add_peak(std::span<const double> centre, std::span<const double> precision, double log_height);

    /// This mixture with `share` of its weight handed to the components of `other`.
    [[nodiscard]] Mixture blended(const Mixture& other, double share) const;

    [[nodiscard]] bool empty() const { return components_.empty(); }
    void draw(Random& random, std::span<double> point) const;
    [[nodiscard]] Vector log_densities(std::span<const double> points) const;

private:
    struct Component {
        double log_weight = 0;
        Vector centre{};
        Vector root{};       // the lower Cholesky factor of its scale matrix, column by column
        Vector whitening{};  // the inverse of that
        double log_volume = 0;
    };
    friend class MixtureFitter;

    /// Drops the components that carry next to nothing, and makes the weights sum to 1.
    void normalise();
    [[nodiscard]] double freedom() const;

    std::size_t dimensions_;
    std::vector<Component> components_;
};

}  // namespace clprog::sas::fitting
