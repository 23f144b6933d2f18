#include "measurement/merged_curve.hpp"

#include "measurement/point_flags.hpp"

#include <algorithm>
#include <string_view>

namespace clprog::sas::data {
namespace {

constexpr std::string_view split_notice = "the curve joins pinhole and slit points, which are given as two data sets";

bool is_positive_at(const std::vector<double>& list, std::size_t point) { return !list.empty() && list[point] > 0; }

/// An absent list is all zeros, and stays absent if both are.
template <typename Value>
void append(std::vector<Value>& list, std::size_t size, const std::vector<Value>& more, std::size_t total) {
    if (list.empty() && more.empty()) return;
    list.resize(size);
    list.insert(list.end(), more.begin(), more.end());
    list.resize(total);
}

}  // namespace

std::vector<DataSet> split_merged_curve(DataSet set) {
    const auto* curve = std::get_if<Curve>(&set.points);
    if (curve == nullptr || curve->dq.empty() || set.resolution() != ResolutionKind::Slit) return {std::move(set)};

    std::vector<std::size_t> slit;
    std::vector<std::size_t> pinhole;
    for (std::size_t point = 0; point < set.size(); ++point) {
        const bool has_slit = is_positive_at(curve->slit_length, point) || is_positive_at(curve->slit_width, point);
        (has_slit ? slit : pinhole).push_back(point);
    }
    set.notices.emplace_back(split_notice);
    set.is_half_of_merged_curve = true;

    std::vector<DataSet> halves{set.subset(pinhole), set.subset(slit)};
    std::get<Curve>(halves[0].points).slit_length.clear();
    std::get<Curve>(halves[0].points).slit_width.clear();
    std::get<Curve>(halves[1].points).dq.clear();
    halves[1].dropped_rows = 0;
    if (slit[0] < pinhole[0]) std::swap(halves[0], halves[1]);
    return halves;
}

DataSet join_halves(DataSet first, const DataSet& second) {
    remove_flag_notices(first);
    std::erase(first.notices, split_notice);
    first.is_half_of_merged_curve = false;
    first.dropped_rows += second.dropped_rows;

    const std::size_t size = first.size();
    const std::size_t total = size + second.size();
    for (const auto list : {&Curve::q, &Curve::dq, &Curve::slit_length, &Curve::slit_width}) {
        append(std::get<Curve>(first.points).*list, size, std::get<Curve>(second.points).*list, total);
    }
    append(first.intensity, size, second.intensity, total);
    append(first.error, size, second.error, total);
    append(first.flags, size, second.flags, total);
    add_flag_notices(first);
    return first;
}

}  // namespace clprog::sas::data
