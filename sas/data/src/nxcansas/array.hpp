// Arrays of a SASdata group, and where their values lie among those of the intensity.
#pragma once

#include "measurement/measurement.hpp"
#include "nxcansas/hdf5_node.hpp"

namespace clprog::sas::data {

/// Extents of 1 are left out of every shape, since writers add them freely.
using Extents = std::vector<std::size_t>;

/// Some of the intensity's dimensions, by their place in its shape.
using Dimensions = std::vector<std::size_t>;

std::size_t count_of(const Extents& shape);

struct Array {
    std::string path;
    Extents shape;
    Column column;

    explicit Array(const Hdf5Node& node);

    /// One slice along the first dimension.
    [[nodiscard]] Array component(std::size_t index) const;

    /// Whether the array's dimensions can be these of `whole`.
    [[nodiscard]] bool spans(const Dimensions& dimensions, const Extents& whole) const;

    /// Whether it holds the edges of the bins along that one dimension.
    [[nodiscard]] bool has_edges(const Dimensions& dimensions, const Extents& whole) const;

    void edges_to_centres();
};

/// The offset in `whole` of each position along these dimensions, the last running fastest.
std::vector<std::size_t> offsets_along(const Dimensions& dimensions, const Extents& whole);

/// The dimensions of `whole` that are not among these.
Dimensions other_dimensions(const Dimensions& dimensions, const Extents& whole);

/// Values that run along these dimensions, repeated over the others.
std::vector<double> broadcast(const std::vector<double>& values, const Dimensions& dimensions, const Extents& whole);

}  // namespace clprog::sas::data
