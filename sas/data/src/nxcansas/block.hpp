#pragma once

#include "nxcansas/array.hpp"

#include <optional>

namespace clprog::sas::data {

/// One SASdata group. Its arrays are all broadcast to the shape of I, and then cut into frames.
class Block {
public:
    explicit Block(const Hdf5Node& group);

    [[nodiscard]] std::size_t size() const { return count_of(shape_); }

    /// A frame for each time, temperature or the like.
    void append_frames(const std::string& title, std::vector<Measurement>& frames) const;

private:
    using Names = std::vector<std::string>;

    void add_intensity(const Hdf5Node& signal);
    void add_q();
    void add_curve(Array q);
    void add_pattern(Array qx, Array qy);
    void add_resolutions(const Hdf5Node& q);
    void add_mask();
    void apply_scaling_factor(const Hdf5Node& signal);
    void scale_intensity(const std::vector<double>& factors);
    void choose_point_dimensions(std::size_t usual_count);

    /// The first of these arrays that exists, and its name. The first name is the file's own, and may be empty.
    std::optional<std::pair<std::string, Array>> find(const Names& names);
    void add(Quantity quantity, Array array, const std::vector<Dimensions>& guesses);
    void add_first(Quantity quantity, const Names& names);

    /// What NAME_indices says, if anything.
    [[nodiscard]] std::optional<Dimensions> indices_of(const std::string& name) const;

    /// The dimensions of I that an array may run along, the likeliest first.
    [[nodiscard]] std::vector<Dimensions> guesses_for(const std::string& name) const;
    [[nodiscard]] bool is_q_axis(std::size_t dimension) const;
    [[nodiscard]] bool is_vector(const Array& array) const;

    Hdf5Node group_;
    Extents written_shape_;  // with its extents of 1, which indices count
    Extents shape_;
    Names axes_;                   // one for each of shape_, if the file names them all
    Dimensions q_dimensions_;      // along which q varies
    Dimensions point_dimensions_;  // those of them that make up one frame
    Measurement measurement_;
};

}  // namespace clprog::sas::data
