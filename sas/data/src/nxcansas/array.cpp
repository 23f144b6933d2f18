#include "nxcansas/array.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace clprog::sas::data {

std::size_t count_of(const Extents& shape) {
    return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies{});
}

Array::Array(const Hdf5Node& node)
    : path(node.path()), shape(node.shape()), column{node.numbers(), node.first_attribute({"units", "unit"})} {
    std::erase(shape, 1);
}

Array Array::component(std::size_t index) const {
    Array part = *this;
    part.shape.erase(part.shape.begin());
    const auto slice = std::span(column.values).subspan(index * count_of(part.shape), count_of(part.shape));
    part.column.values.assign(slice.begin(), slice.end());
    return part;
}

bool Array::spans(const Dimensions& dimensions, const Extents& whole) const {
    Extents extents;
    for (const std::size_t dimension : dimensions) extents.push_back(whole[dimension]);
    const bool is_flattened = shape.size() == 1 && shape[0] == count_of(extents);
    return shape == extents || is_flattened;
}

bool Array::has_edges(const Dimensions& dimensions, const Extents& whole) const {
    return dimensions.size() == 1 && shape == Extents{whole[dimensions[0]] + 1};
}

void Array::edges_to_centres() {
    std::vector<double>& values = column.values;
    for (std::size_t bin = 0; bin + 1 < values.size(); ++bin) values[bin] = (values[bin] + values[bin + 1]) / 2;
    values.pop_back();
    shape = {values.size()};
}

std::vector<std::size_t> offsets_along(const Dimensions& dimensions, const Extents& whole) {
    std::vector<std::size_t> offsets{0};
    for (const std::size_t dimension : dimensions) {
        const auto inner = std::span(whole).subspan(dimension + 1);
        const std::size_t stride = count_of({inner.begin(), inner.end()});
        std::vector<std::size_t> finer;
        finer.reserve(offsets.size() * whole[dimension]);
        for (const std::size_t offset : offsets) {
            for (std::size_t step = 0; step < whole[dimension]; ++step) finer.push_back(offset + step * stride);
        }
        offsets = std::move(finer);
    }
    return offsets;
}

Dimensions other_dimensions(const Dimensions& dimensions, const Extents& whole) {
    Dimensions others;
    for (std::size_t dimension = 0; dimension < whole.size(); ++dimension) {
        if (std::ranges::count(dimensions, dimension) == 0) others.push_back(dimension);
    }
    return others;
}

std::vector<double> broadcast(const std::vector<double>& values, const Dimensions& dimensions, const Extents& whole) {
    std::vector<double> everywhere(count_of(whole));
    const std::vector<std::size_t> own = offsets_along(dimensions, whole);
    for (const std::size_t start : offsets_along(other_dimensions(dimensions, whole), whole)) {
        for (std::size_t index = 0; index < own.size(); ++index) everywhere[start + own[index]] = values[index];
    }
    return everywhere;
}

}  // namespace clprog::sas::data
