#include "point_flags.hpp"

#include "text/text.hpp"

#include <array>
#include <utility>

namespace clprog::sas::data {
namespace {

constexpr std::array<std::pair<PointFlag, std::string_view>, 6> meanings{{
    {PointFlag::BadError, "have a missing or negative error, taken as 0"},
    {PointFlag::Masked, "are masked, and fits leave them out"},
    {PointFlag::Shadowed, "lie mostly in the beam stop's shadow, and are kept"},
    {PointFlag::Mirrored, "have a negative abscissa, whose magnitude is used"},
    {PointFlag::BadWidth, "have a missing or negative q width, taken as 0"},
    {PointFlag::SlitAndPinhole, "have both a slit and a pinhole width; the slit is used"},
}};

}  // namespace

void set_flag(DataSet& set, std::size_t point, PointFlag flag) {
    set.flags.resize(set.size());
    set.flags[point] |= static_cast<std::uint8_t>(flag);
}

std::vector<std::string> flag_notices(const DataSet& set) {
    std::vector<std::string> notices;
    for (const auto& [flag, meaning] : meanings) {
        std::size_t count = 0;
        for (std::size_t point = 0; point < set.flags.size(); ++point) count += set.has_flag(point, flag) ? 1U : 0U;
        if (count > 0) notices.push_back(message(count, " of ", set.size(), " points ", meaning));
    }
    return notices;
}

void add_flag_notices(DataSet& set) {
    const std::vector<std::string> notices = flag_notices(set);
    if (notices.empty()) set.flags.clear();
    for (const std::string& notice : notices) {
        if (std::ranges::find(set.notices, notice) == set.notices.end()) set.notices.push_back(notice);
    }
}

}  // namespace clprog::sas::data
