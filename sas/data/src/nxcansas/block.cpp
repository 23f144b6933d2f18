#include "nxcansas/block.hpp"

#include "text/limits.hpp"
#include "text/text.hpp"

#include <cmath>
#include <set>
#include <utility>

namespace clprog::sas::data {
namespace {

using enum Quantity;

std::vector<std::string> split_names(std::string_view list) {
    std::vector<std::string> names;
    while (!(list = trim(list, " ,:[]'")).empty()) {
        names.emplace_back(list.substr(0, list.find_first_of(" ,:'")));
        list.remove_prefix(names.back().size());
    }
    return names;
}

bool is_q_name(std::string_view name) { return fold(name).starts_with('q'); }

/// SasView's dQx and dQy lie along and across q, whatever their names suggest.
Quantity pattern_width(std::string_view name, Quantity by_place) {
    return name == "dQx" ? DqParallel : name == "dQy" ? DqPerpendicular : by_place;
}

/// NeXus rejects a pixel by the low 16 bits of its mask. The high ones are only tags.
bool is_rejected(double mask) { return std::fmod(mask, 65536) != 0; }

}  // namespace

Block::Block(const Hdf5Node& group) : group_(group) {
    auto signal = group.array(group.attribute("signal"));
    if (!signal) signal = group.array("I");
    if (!signal) fail("{} has no intensity", group.path());
    add_intensity(*signal);
    add_q();

    std::string errors = signal->first_attribute({"uncertainties", "uncertainty"});
    if (errors.empty()) errors = group.first_attribute({"I_uncertainties", "I_uncertainty"});
    const std::string signal_name = signal->path().substr(group.path().size() + 1);
    add_first(Error, {errors, "Idev", signal_name + "_errors", "errors"});
    add_first(Shadow, {"", "ShadowFactor"});
    add_mask();
    apply_scaling_factor(*signal);
}

void Block::append_frames(const std::string& title, std::vector<Measurement>& frames) const {
    const std::vector<std::size_t> points = offsets_along(point_dimensions_, shape_);
    const std::vector<std::size_t> starts = offsets_along(other_dimensions(point_dimensions_, shape_), shape_);
    if (frames.size() + starts.size() > max_data_sets) fail("more data sets than the limit of {}", max_data_sets);
    for (std::size_t index = 0; index < starts.size(); ++index) {
        Measurement frame{.title = starts.size() > 1 ? fmt::format("{} [frame {}]", title, index) : title,
                          .notices = measurement_.notices,
                          .resolution_shape = measurement_.resolution_shape};
        for (const auto& [quantity, column] : measurement_.columns) {
            Column& part = frame.columns[quantity] = {.unit = column.unit};
            part.values.reserve(points.size());
            for (const std::size_t point : points) part.values.push_back(column.values[starts[index] + point]);
        }
        frames.push_back(std::move(frame));
    }
}

void Block::add_intensity(const Hdf5Node& signal) {
    Array intensity(signal);
    written_shape_ = signal.shape();
    shape_ = intensity.column.values.empty() ? Extents{0} : intensity.shape;
    if (size() > max_points) fail("{} has more points than the limit of {}", signal.path(), max_points);
    measurement_.columns[Intensity] = std::move(intensity.column);

    Names axes = split_names(group_.first_attribute({"I_axes", "axes"}));
    if (axes.empty()) axes = split_names(signal.attribute("axes"));
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        if (axes.size() != written_shape_.size() || written_shape_[axis] != 1) axes_.push_back(axes[axis]);
    }
}

void Block::add_q() {
    const auto qx = group_.array("Qx");
    const auto qy = group_.array("Qy");
    if (qx && qy) {
        add_pattern(Array(*qx), Array(*qy));
        measurement_.resolution_shape = qx->attribute("resolutions_description");
        for (const auto& [names, along] : {std::pair{Names{qx->attribute("resolutions"), "Qxdev", "dQx"}, DqX},
                                           std::pair{Names{qy->attribute("resolutions"), "Qydev", "dQy"}, DqY}}) {
            if (auto found = find(names)) {
                add(pattern_width(found->first, along), std::move(found->second), guesses_for(found->first));
            }
        }
        return;
    }
    auto node = group_.array("Q");
    for (const std::string& axis : axes_) {
        if (!node && is_q_name(axis)) node = group_.array(axis);
    }
    if (!node) fail("{} has neither Q, nor Qx and Qy", group_.path());

    Array q(*node);
    if (is_vector(q)) {
        add_pattern(q.component(0), q.component(1));
    } else {
        add_curve(std::move(q));
    }
    add_resolutions(*node);
}

void Block::add_curve(Array q) {
    std::vector<Dimensions> guesses = guesses_for("Q");
    // If the file does not say, q that fits the first dimension exactly is not the bin edges of the last.
    const bool is_placed = indices_of("Q") || axes_.size() == shape_.size();
    if (!is_placed && shape_.size() > 1 && q.shape == Extents{shape_[0]} && shape_[0] != shape_.back()) guesses = {{0}};
    add(Q, std::move(q), guesses);
    choose_point_dimensions(1);
    if (point_dimensions_.size() > 1) {
        measurement_.notices.emplace_back("the pattern gives only the magnitude of q, so it is read as a curve");
    }
}

void Block::add_pattern(Array qx, Array qy) {
    const std::optional<Dimensions> listed = indices_of("Q");
    const bool is_pixel_list = (listed && listed->size() == 1) || qx.column.values.size() == size() ||
                               (axes_.size() == shape_.size() && std::ranges::count_if(axes_, is_q_name) == 1);
    if (qx.shape.size() != 1 || shape_.size() < 2 || (is_pixel_list && qx.shape == qy.shape)) {
        add(Qx, std::move(qx), guesses_for("Qx"));
        add(Qy, std::move(qy), guesses_for("Qy"));
        return choose_point_dimensions(2);
    }

    // Qx and Qy are the two axes of an image.
    const Dimensions rows{shape_.size() - 2};
    const Dimensions columns{shape_.size() - 1};
    const auto fits = [&](const Array& axis, const Dimensions& along) {
        return axis.spans(along, shape_) || axis.has_edges(along, shape_);
    };
    const auto stated = [&](const std::string& name) -> std::optional<Dimensions> {
        if (auto own = indices_of(name); own && own->size() == 1) return own;
        const auto place = static_cast<std::size_t>(axes_.end() - std::ranges::find(axes_, name));
        return place > 0 && place <= shape_.size() ? std::optional(Dimensions{shape_.size() - place}) : std::nullopt;
    };
    std::optional<Dimensions> x = stated("Qx");
    std::optional<Dimensions> y = stated("Qy");
    if (!x || !y || x == y || !fits(qx, *x) || !fits(qy, *y)) {
        const bool is_x_first = fits(qx, rows) && fits(qy, columns);
        if (is_x_first && fits(qy, rows) && fits(qx, columns)) {
            fail("{} does not say in I_axes which dimension is Qx, and which Qy", group_.path());
        }
        x = is_x_first ? rows : columns;
        y = is_x_first ? columns : rows;
    }
    add(Qx, std::move(qx), {*x});
    add(Qy, std::move(qy), {*y});
    point_dimensions_ = q_dimensions_;
}

/// Q's `uncertainties` say how well q is known, and are no resolution.
void Block::add_resolutions(const Hdf5Node& q) {
    measurement_.resolution_shape = q.attribute("resolutions_description");
    std::string list = q.first_attribute({"resolutions", "resolution"});
    if (list.empty()) list = group_.attribute("Q_resolutions");
    const bool is_listed = !list.empty();
    const Names names = split_names(is_listed ? list : "Qdev dQw dQl");
    for (std::size_t index = 0; index < names.size(); ++index) {
        auto found = find({is_listed ? names[index] : "", names[index]});
        if (!found) continue;
        auto& [name, widths] = *found;
        // The standard lists a slit's width before its length.
        const std::size_t place = is_listed && names.size() == 2 ? index + 1 : 0;
        const std::string folded = fold(name);
        if (measurement_.has(Q)) {
            const bool is_length = folded == "dql" || (place == 2 && folded != "dqw" && folded != "qdev");
            const bool is_width = folded == "dqw" || (place == 1 && folded != "qdev");
            add(is_length ? SlitLength : is_width ? SlitWidth : Dq, std::move(widths), guesses_for(name));
        } else if (is_vector(widths)) {
            add(DqX, widths.component(0), guesses_for(name));
            add(DqY, widths.component(1), guesses_for(name));
        } else {
            add(pattern_width(name, place == 1 ? DqX : place == 2 ? DqY : Dq), std::move(widths), guesses_for(name));
        }
    }
}

void Block::add_mask() {
    // Writers name a mask that they leave out, so its absence needs no notice.
    add_first(Mask, {"", group_.attribute("mask"), "Mask", "mask"});
    if (!measurement_.has(Mask)) return;
    for (double& value : measurement_.columns[Mask].values) value = is_rejected(value) ? 1 : 0;
}

/// The attribute names an array, or is the factor itself.
void Block::apply_scaling_factor(const Hdf5Node& signal) {
    if (const auto factor = signal.numeric_attribute("scaling_factor"); factor.size() == 1) {
        return scale_intensity(broadcast(factor, {}, shape_));
    }
    const std::string name = signal.attribute("scaling_factor");
    if (name.empty()) return;
    const auto node = group_.array(name);
    if (!node) fail("{} names the scaling factor {}, but has no such array", group_.path(), quote(name));
    const Array factors(*node);
    std::vector<Dimensions> guesses = guesses_for(name);
    if (!indices_of(name)) guesses.insert(guesses.begin(), other_dimensions(point_dimensions_, shape_));
    for (const Dimensions& along : guesses) {
        if (factors.spans(along, shape_)) return scale_intensity(broadcast(factors.column.values, along, shape_));
    }
    fail("the shape of {} does not match the intensity's", factors.path);
}

void Block::scale_intensity(const std::vector<double>& factors) {
    for (auto& [quantity, column] : measurement_.columns) {
        if (quantity != Intensity && quantity != Error) continue;
        for (std::size_t point = 0; point < factors.size(); ++point) {
            column.values[point] *= quantity == Error ? std::abs(factors[point]) : factors[point];
        }
    }
}

/// q may vary with time too, so the names of the axes decide. Without them, the last dimensions hold the points.
void Block::choose_point_dimensions(std::size_t usual_count) {
    for (const std::size_t dimension : q_dimensions_) {
        if (is_q_axis(dimension)) point_dimensions_.push_back(dimension);
    }
    if (!point_dimensions_.empty()) return;
    const auto last = std::span(q_dimensions_).last(std::min(usual_count, q_dimensions_.size()));
    point_dimensions_.assign(last.begin(), last.end());
}

std::optional<std::pair<std::string, Array>> Block::find(const Names& names) {
    for (const std::string& name : names) {
        if (const auto node = group_.array(name)) return std::pair{name, Array(*node)};
    }
    if (!names[0].empty()) {
        measurement_.notices.push_back(
            fmt::format("{} names the array {}, but has none", group_.path(), quote(names[0])));
    }
    return std::nullopt;
}

void Block::add(Quantity quantity, Array array, const std::vector<Dimensions>& guesses) {
    const bool is_q = quantity == Q || quantity == Qx || quantity == Qy;
    for (const Dimensions& along : guesses) {
        if (is_q && array.has_edges(along, shape_)) array.edges_to_centres();
        if (!array.spans(along, shape_)) continue;
        measurement_.columns[quantity] = {broadcast(array.column.values, along, shape_), array.column.unit};
        if (is_q) {
            std::set<std::size_t> both(q_dimensions_.begin(), q_dimensions_.end());
            both.insert(along.begin(), along.end());
            q_dimensions_.assign(both.begin(), both.end());
        }
        return;
    }
    if (quantity != Mask && quantity != Shadow) fail("the shape of {} does not match the intensity's", array.path);
    measurement_.notices.push_back(fmt::format("{} has another shape than the intensity, and is not used", array.path));
}

void Block::add_first(Quantity quantity, const Names& names) {
    if (auto found = find(names)) add(quantity, std::move(found->second), guesses_for(found->first));
}

std::optional<Dimensions> Block::indices_of(const std::string& name) const {
    std::vector<double> indices = group_.numeric_attribute(name + "_indices");
    for (const std::string& word : split_names(group_.attribute(name + "_indices"))) {
        indices.push_back(word.size() == 1 && is_digit(word[0]) ? word[0] - '0' : -1);
    }
    if (indices.empty() || size() == 0) return std::nullopt;
    Dimensions dimensions;
    for (const double index : indices) {
        if (!(index >= 0 && index < static_cast<double>(written_shape_.size()))) return std::nullopt;
        const auto before = std::span(written_shape_).first(static_cast<std::size_t>(index));
        if (written_shape_[before.size()] == 1) continue;
        const std::size_t dimension = before.size() - static_cast<std::size_t>(std::ranges::count(before, 1));
        if (std::ranges::count(dimensions, dimension) > 0) return std::nullopt;
        dimensions.push_back(dimension);
    }
    return dimensions;
}

std::vector<Dimensions> Block::guesses_for(const std::string& name) const {
    std::vector<Dimensions> guesses;
    if (auto own = indices_of(name)) guesses.push_back(std::move(*own));
    if (!q_dimensions_.empty()) guesses.push_back(q_dimensions_);
    if (auto listed = indices_of("Q")) guesses.push_back(std::move(*listed));
    Dimensions named;
    for (std::size_t dimension = 0; dimension < shape_.size(); ++dimension) {
        if (is_q_axis(dimension)) named.push_back(dimension);
    }
    guesses.push_back(std::move(named));
    for (Dimensions tail = other_dimensions({}, shape_); !tail.empty(); tail.erase(tail.begin())) {
        guesses.push_back(tail);
    }
    if (!shape_.empty()) guesses.push_back({0});
    guesses.emplace_back();
    return guesses;
}

bool Block::is_q_axis(std::size_t dimension) const {
    return axes_.size() == shape_.size() && is_q_name(axes_[dimension]);
}

/// A vector has one dimension more than it spans, which comes first and holds its components.
bool Block::is_vector(const Array& array) const {
    if (array.shape.empty() || array.shape[0] < 2 || array.shape[0] > 3) return false;
    const Extents rest(array.shape.begin() + 1, array.shape.end());
    if (rest == shape_) return true;
    const std::optional<Dimensions> listed = indices_of("Q");
    if (!listed || listed->empty() || rest.size() != listed->size()) return false;
    // Writers also give a curve's Q the whole shape of I, and list only its last dimension.
    return (listed->size() > 1 || array.shape != shape_) && array.component(0).spans(*listed, shape_);
}

}  // namespace clprog::sas::data
