#include <clprog/sas/data.hpp>

#include "measurement/point_flags.hpp"
#include "text/text.hpp"

#include <cmath>

namespace clprog::sas {
namespace {

using Values = std::vector<double>;

std::vector<Values*> lists_of(Curve& curve) { return {&curve.q, &curve.dq, &curve.slit_length, &curve.slit_width}; }
std::vector<Values*> lists_of(SpinEcho& echo) { return {&echo.length, &echo.wavelength}; }
std::vector<Values*> lists_of(Pattern& pattern) {
    return {&pattern.qx, &pattern.qy, &pattern.dq_parallel, &pattern.dq_perpendicular};
}

bool any_positive(const Values& values) {
    return std::any_of(values.begin(), values.end(), [](double value) { return value > 0; });
}

template <typename Value>
void keep(std::vector<Value>& list, std::span<const std::size_t> indices) {
    std::vector<Value> chosen;
    chosen.reserve(indices.size());
    for (const std::size_t index : indices) chosen.push_back(list[index]);
    list = std::move(chosen);
}

}  // namespace

std::vector<double> DataSet::abscissa() const {
    if (const auto* curve = std::get_if<Curve>(&points)) return curve->q;
    if (const auto* echo = std::get_if<SpinEcho>(&points)) return echo->length;
    const auto& pattern = std::get<Pattern>(points);
    if (pattern.qx.size() != pattern.qy.size()) data::fail("qx and qy differ in length");
    Values q(pattern.qx.size());
    for (std::size_t point = 0; point < q.size(); ++point) q[point] = std::hypot(pattern.qx[point], pattern.qy[point]);
    return q;
}

ResolutionKind DataSet::resolution() const {
    if (const auto* curve = std::get_if<Curve>(&points)) {
        if (any_positive(curve->slit_length) || any_positive(curve->slit_width)) return ResolutionKind::Slit;
        if (any_positive(curve->dq)) return ResolutionKind::Pinhole;
    }
    if (const auto* pattern = std::get_if<Pattern>(&points)) {
        if (any_positive(pattern->dq_parallel) || any_positive(pattern->dq_perpendicular)) {
            return ResolutionKind::Pinhole;
        }
    }
    return ResolutionKind::None;
}

DataSet DataSet::subset(std::span<const std::size_t> indices) const {
    for (const std::size_t index : indices) {
        if (index >= size()) data::fail("there is no point {} in a data set of {} points", index, size());
    }
    DataSet part = *this;
    data::remove_flag_notices(part);
    auto lists = std::visit([](auto& where) { return lists_of(where); }, part.points);
    lists.insert(lists.end(), {&part.intensity, &part.error});
    for (Values* list : lists) {
        if (list->size() == size()) keep(*list, indices);  // or else it is absent, or one value for all points
    }
    if (auto* curve = std::get_if<Curve>(&part.points)) {
        for (auto* profiles : {&curve->resolution_profile, &curve->length_profile}) {
            if (profiles->size() == size()) keep(*profiles, indices);
        }
    }
    if (!any_positive(part.error)) part.error.clear();
    if (flags.size() == size()) keep(part.flags, indices);

    data::add_flag_notices(part);
    return part;
}

DataSet DataSet::within(double low, double high) const {
    const Values x = abscissa();
    std::vector<std::size_t> indices;
    for (std::size_t point = 0; point < x.size(); ++point) {
        if (x[point] >= low && x[point] <= high) indices.push_back(point);
    }
    return subset(indices);
}

DataSet DataSet::unmasked() const {
    std::vector<std::size_t> indices;
    for (std::size_t point = 0; point < size(); ++point) {
        if (!has_flag(point, PointFlag::Masked)) indices.push_back(point);
    }
    return subset(indices);
}

}  // namespace clprog::sas
