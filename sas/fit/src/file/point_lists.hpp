// The keys under which a problem file holds a data set's points, for reading and writing alike.
#pragma once

#include <array>
#include <clprog/sas/points.hpp>
#include <string>
#include <utility>
#include <vector>

namespace clprog::sas::fitting {

constexpr int problem_file_version = 1;

using PointLists = std::vector<std::pair<std::string, std::vector<double>*>>;

/// The first list of each kind tells it from the others.
inline PointLists point_lists(Curve& curve) {
    return {{"q", &curve.q}, {"dq", &curve.dq}, {"slit_length", &curve.slit_length}, {"slit_width", &curve.slit_width}};
}

inline auto profile_lists(Curve& curve) {
    return std::array{std::pair{"resolution_profile", &curve.resolution_profile},
                      std::pair{"length_profile", &curve.length_profile}};
}

/// In the order of `Transmission`.
inline std::vector<std::string> transmission_names() { return {"direct", "total"}; }

inline PointLists point_lists(Pattern& pattern) {
    return {{"qx", &pattern.qx},
            {"qy", &pattern.qy},
            {"dq_parallel", &pattern.dq_parallel},
            {"dq_perpendicular", &pattern.dq_perpendicular}};
}

inline PointLists point_lists(SpinEcho& echo) {
    return {{"spin_echo_length", &echo.length}, {"wavelength", &echo.wavelength}};
}

inline PointLists point_lists(Points& points) {
    return std::visit([](auto& kind) { return point_lists(kind); }, points);
}

}  // namespace clprog::sas::fitting
