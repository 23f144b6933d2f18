#pragma once

#include <cstddef>
#include <vector>

#include "quadrature/gauss.hpp"

// Rules for the polar angle over one hemisphere. A node's x is its angle from the axis, and the weights sum to 1.
namespace clprog::sas::detail {

/// The spherical harmonics of a plane wave fall below `tolerance` at the degree phase + margin * cbrt(phase).
[[nodiscard]] double harmonic_margin(double tolerance);

/// The shortest of the standard rules with at least `count` nodes. They are constants, each worked out on first use.
[[nodiscard]] const Rule& standard_polar_rule(std::size_t count);

/// The standard rules up to that one as SasAngle nodes, where `sas_polar_rule` says that they are.
[[nodiscard]] std::vector<double> standard_polar_table(std::size_t count);

/// Sizes that act through one component of q, and whose distributions smooth the mean over them.
struct Smoothed {
    double extent = 0;     // the most that they add to a distance
    double bandwidth = 0;  // of the mean, in the logarithm of that component
};

/// A particle as the polar angle sees it, once the mean over its smoothed sizes is taken.
struct SmoothedParticle {
    double other_extent = 0;  // with those sizes at zero
    Smoothed along{};         // through qc
    Smoothed across{};        // through qab
};

/// The mean over a broad length oscillates only where qc is small, so most of the standard rule's nodes are wasted.
/// This rule is made of Gauss rules on segments that shrink towards the equator, and towards the pole for a radius.
[[nodiscard]] Rule graded_polar_rule(const SmoothedParticle& particle, double q, double tolerance);

/// How many nodes that rule has, without building it.
[[nodiscard]] double graded_polar_count(const SmoothedParticle& particle, double q, double tolerance);

}  // namespace clprog::sas::detail
