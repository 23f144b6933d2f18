#include <algorithm>
#include <clprog/grid.hpp>

#include "core/text.hpp"

namespace clprog {

Grid Grid::with_group(std::size_t dimensions, const Extent& group) const {
    if (dimensions != dimensions_ || std::ranges::count(group, 0) > 0) {
        throw ArgumentError("the grid " + detail::extent_text(size_, dimensions_) + " cannot have a work-group of " +
                            detail::extent_text(group, dimensions) +
                            ": it needs one size above zero for each dimension");
    }
    Grid grid = *this;
    grid.local_size_ = group;
    return grid;
}

Grid Grid::with_origin(std::size_t dimensions, const Extent& origin) const {
    if (dimensions != dimensions_) {
        throw ArgumentError("the grid " + detail::extent_text(size_, dimensions_) + " cannot have an offset of " +
                            detail::extent_text(origin, dimensions) + ": it needs one for each dimension");
    }
    Grid grid = *this;
    grid.origin_ = origin;
    return grid;
}

Grid Grid::round_up() const {
    Grid grid = *this;
    grid.rounds_up_ = true;
    return grid;
}

}  // namespace clprog
