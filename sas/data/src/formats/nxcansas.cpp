#include "formats/formats.hpp"
#include "formats/hdf5_node.hpp"
#include "formats/isolation.hpp"
#include "limits.hpp"

#include <functional>
#include <numeric>
#include <utility>

namespace clprog::sas::data {
namespace {

using enum Quantity;
using Shape = std::vector<std::size_t>;
using Names = std::vector<std::string>;

constexpr std::size_t max_groups = 1'000'000;

std::size_t count_of(std::span<const std::size_t> shape) {
    return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies{});
}

/// Writers spell their attributes in more than one way.
std::string first_attribute(const Hdf5Node& node, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (std::string value = node.attribute(name); !value.empty()) return value;
    }
    return {};
}

Names split_names(std::string_view list) {
    Names names;
    while (!(list = trim(list, " ,:[]'")).empty()) {
        names.emplace_back(list.substr(0, list.find_first_of(" ,:'")));
        list.remove_prefix(names.back().size());
    }
    return names;
}

struct Array {
    std::string path;
    Shape shape;  ///< without extents of 1
    Column column;

    explicit Array(const Hdf5Node& node)
        : path(node.path()), shape(node.shape()), column{node.numbers(), first_attribute(node, {"units", "unit"})} {
        std::erase(shape, 1);
    }

    /// One slice along the first dimension.
    [[nodiscard]] Array component(std::size_t index) const {
        Array part = *this;
        part.shape.erase(part.shape.begin());
        const auto slice = std::span(column.values).subspan(index * count_of(part.shape), count_of(part.shape));
        part.column.values.assign(slice.begin(), slice.end());
        return part;
    }
};

/// One SASdata group. Its arrays are all spread to the shape of I, and then cut into frames.
class Block {
public:
    Block(const Hdf5Node& group, const Hdf5Node& signal) : group_(group) {
        Array intensity(signal);
        shape_ = intensity.shape;
        if (count_of(shape_) > max_points) fail(signal.path(), " has more points than the limit of ", max_points);
        axes_ = split_names(first_attribute(group, {"I_axes", "axes"}));
        if (axes_.empty()) axes_ = split_names(signal.attribute("axes"));
        measurement_.columns[Intensity] = std::move(intensity.column);
        add_q();

        std::string errors = first_attribute(signal, {"uncertainties", "uncertainty"});
        if (errors.empty()) errors = first_attribute(group, {"I_uncertainties", "I_uncertainty"});
        add_first(Error, {errors, "Idev"});
        add_first(Shadow, {"ShadowFactor"});
        add_first(Mask, {group.attribute("mask"), "Mask", "mask"});
    }

    [[nodiscard]] std::size_t size() const { return count_of(shape_); }

    /// The dimensions of I that q does not span are frames: times, temperatures and the like.
    void append_frames(const std::string& title, std::vector<Measurement>& frames) const {
        const std::size_t points =
            is_q_first_ ? shape_[0] : count_of(std::span(shape_).last(std::min(q_rank_, shape_.size())));
        const std::size_t count = points == 0 ? 1 : size() / points;
        if (frames.size() + count > max_data_sets) fail("more data sets than the limit of ", max_data_sets);
        for (std::size_t index = 0; index < count; ++index) {
            Measurement frame{.title = count > 1 ? message(title, " [frame ", index, "]") : title,
                              .notices = measurement_.notices};
            for (const auto& [quantity, column] : measurement_.columns) {
                Column& part = frame.columns[quantity] = {std::vector<double>(points), column.unit};
                for (std::size_t point = 0; point < points; ++point) {
                    part.values[point] = column.values[is_q_first_ ? point * count + index : index * points + point];
                }
            }
            frames.push_back(std::move(frame));
        }
    }

private:
    void add_first(Quantity quantity, const Names& names) {
        for (const std::string& name : names) {
            if (const auto node = group_.array(name)) return add(quantity, Array(*node));
        }
        if (quantity == Error && !names[0].empty()) note_absent(names[0]);
    }

    void note_absent(const std::string& name) {
        measurement_.notices.push_back(message(group_.path(), " names the array ", quote(name), ", but has none"));
    }

    /// Repeats the values over the leading dimensions of I. Bin edges give way to centres.
    void add(Quantity quantity, Array array, std::optional<std::size_t> dimension = std::nullopt) {
        std::vector<double>& values = array.column.values;
        if (!dimension && array.shape.size() == 1 && !shape_.empty()) dimension = is_q_first_ ? 0 : shape_.size() - 1;
        const bool is_axis = quantity == Q || quantity == Qx || quantity == Qy;
        if (is_axis && dimension && values.size() == shape_[*dimension] + 1) {
            for (std::size_t bin = 0; bin + 1 < values.size(); ++bin) values[bin] = (values[bin] + values[bin + 1]) / 2;
            values.pop_back();
        }
        const bool is_along = dimension && values.size() == shape_[*dimension];
        const bool is_tail = array.shape.size() <= shape_.size() &&
                             std::equal(array.shape.rbegin(), array.shape.rend(), shape_.rbegin());
        const bool is_flattened = array.shape.size() == 1 && values.size() == size();
        if (!is_along && !is_tail && !is_flattened) {
            if (quantity != Mask && quantity != Shadow)
                fail("the shape of ", array.path, " does not match the intensity's");
            measurement_.notices.push_back(
                message(array.path, " has another shape than the intensity, and is not used"));
            return;
        }

        const std::size_t stride = is_along ? count_of(std::span(shape_).subspan(*dimension + 1)) : 1;
        Column& column = measurement_.columns[quantity] = {std::vector<double>(size()), array.column.unit};
        for (std::size_t point = 0; point < size(); ++point)
            column.values[point] = values[point / stride % values.size()];
    }

    void add_q() {
        const auto qx = group_.array("Qx");
        const auto qy = group_.array("Qy");
        if (qx && qy) {
            add_pattern(Array(*qx), Array(*qy));
            add_first(DqX, {first_attribute(*qx, {"resolutions", "uncertainties"}), "Qxdev", "dQx"});
            add_first(DqY, {first_attribute(*qy, {"resolutions", "uncertainties"}), "Qydev", "dQy"});
            return;
        }
        auto node = group_.array("Q");
        if (!node && !axes_.empty() && fold(axes_.back()).starts_with('q')) node = group_.array(axes_.back());
        if (!node) fail(group_.path(), " has neither Q, nor Qx and Qy");

        Array q(*node);
        if (is_vector(q)) {
            add_pattern(q.component(0), q.component(1));
        } else {
            add_curve(std::move(q));
        }
        add_resolutions(*node);
    }

    [[nodiscard]] bool is_vector(const Array& array) const {
        return !array.shape.empty() && array.shape[0] <= 3 && array.shape[0] > 0 &&
               array.shape.size() == shape_.size() + 1;
    }

    void add_curve(Array q) {
        const auto is_q = [](const std::string& axis) { return fold(axis).starts_with('q'); };
        if (q.shape.size() == 1 && shape_.size() > 1) {
            const bool is_named_first = axes_.size() == shape_.size() && is_q(axes_[0]) && !is_q(axes_.back());
            is_q_first_ = q.shape[0] == shape_[0] && (q.shape[0] != shape_.back() || is_named_first);
        } else if (axes_.size() > 1 && std::all_of(axes_.begin(), axes_.end(), is_q)) {
            q_rank_ = shape_.size();
            measurement_.notices.emplace_back("the pattern gives only the magnitude of q, so it is read as a curve");
        }
        add(Q, std::move(q));
    }

    void add_pattern(Array qx, Array qy) {
        q_rank_ = 2;
        const bool are_axes = qx.shape.size() == 1 && shape_.size() >= 2 && qx.shape[0] != size();
        if (!are_axes) {
            add(Qx, std::move(qx));
            add(Qy, std::move(qy));
            return;
        }
        const std::size_t rows = shape_.size() - 2;
        const auto spans = [&](const Array& axis, std::size_t dimension) {
            return axis.column.values.size() - shape_[dimension] <= 1;
        };
        bool is_x_first = spans(qx, rows) && spans(qy, rows + 1);
        if (is_x_first && spans(qy, rows) && spans(qx, rows + 1)) {
            const auto x = std::find(axes_.begin(), axes_.end(), "Qx");
            const auto y = std::find(axes_.begin(), axes_.end(), "Qy");
            if (x == axes_.end() || y == axes_.end()) {
                fail(group_.path(), " does not say in I_axes which dimension is Qx, and which Qy");
            }
            is_x_first = x < y;
        }
        add(Qx, std::move(qx), is_x_first ? rows : rows + 1);
        add(Qy, std::move(qy), is_x_first ? rows + 1 : rows);
    }

    void add_resolutions(const Hdf5Node& q) {
        std::string list = first_attribute(q, {"resolutions", "resolution", "uncertainties", "uncertainty"});
        if (list.empty()) list = first_attribute(group_, {"Q_resolutions", "Q_uncertainties", "Q_uncertainty"});
        const bool is_listed = !list.empty();
        const Names names = split_names(is_listed ? list : "Qdev dQw dQl");
        for (std::size_t index = 0; index < names.size(); ++index) {
            const auto node = group_.array(names[index]);
            if (!node) {
                if (is_listed) note_absent(names[index]);
                continue;
            }
            Array widths(*node);
            // The standard lists a slit's width before its length.
            const std::size_t place = is_listed && names.size() == 2 ? index + 1 : 0;
            const std::string name = fold(names[index]);
            if (measurement_.has(Q)) {
                const bool is_length = name == "dql" || (place == 2 && name != "dqw" && name != "qdev");
                const bool is_width = name == "dqw" || (place == 1 && name != "qdev");
                add(is_length ? SlitLength : is_width ? SlitWidth : Dq, std::move(widths));
            } else if (is_vector(widths)) {
                add(DqX, widths.component(0));
                add(DqY, widths.component(1));
            } else {
                add(place == 1 ? DqX : place == 2 ? DqY : Dq, std::move(widths));
            }
        }
    }

    const Hdf5Node& group_;
    Shape shape_;
    Names axes_;
    std::size_t q_rank_ = 1;
    bool is_q_first_ = false;  // in I[q, frame], against the usual I[frame, q]
    Measurement measurement_;
};

class Walk {
public:
    std::vector<Measurement> read(std::string_view bytes) && {
        visit(Hdf5Node::open(bytes), "", 0);
        if (measurements_.empty()) fail("this HDF5 file is not NXcanSAS: it has no SASdata group");
        return std::move(measurements_);
    }

private:
    void visit(const Hdf5Node& group, std::string title, std::size_t depth) {
        if (depth > max_nesting) fail("the groups are nested deeper than the limit of ", max_nesting);
        if (++groups_ > max_groups) fail("more groups than the limit of ", max_groups);

        const std::string kind = first_attribute(group, {"canSAS_class", "SAS_class", "NX_class"});
        if (kind == "SASentry" || kind == "NXentry" || kind == "NXsubentry") {
            if (const auto node = group.array("title")) title = printable(node->text());
        }
        // NXdata also marks transmission spectra and raw counts.
        if (kind == "SASdata" || (kind == "NXdata" && group.array("I") && (group.array("Q") || group.array("Qx")))) {
            read_block(group, title);
            return;
        }
        for (const Hdf5Node& child : group.groups()) visit(child, title, depth + 1);
    }

    void read_block(const Hdf5Node& group, const std::string& title) {
        auto signal = group.array(group.attribute("signal"));
        if (!signal) signal = group.array("I");
        if (!signal) fail(group.path(), " has no intensity");
        const Block block(group, *signal);
        points_ += block.size();
        if (points_ > max_points) fail("more points than the limit of ", max_points);
        block.append_frames(title, measurements_);
    }

    std::vector<Measurement> measurements_;
    std::size_t groups_ = 0;
    std::size_t points_ = 0;
};

}  // namespace

std::vector<Measurement> read_nxcansas(std::string_view bytes) {
    const std::size_t seconds = 5 + (bytes.size() >> 20U);
    return read_in_child_process([bytes] { return Walk().read(bytes); }, seconds);
}

}  // namespace clprog::sas::data
