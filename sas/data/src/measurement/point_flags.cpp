#include "measurement/point_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace clprog::sas::data {
namespace {

using enum PointFlag;

constexpr unsigned bit(PointFlag flag) { return static_cast<unsigned>(flag); }

/// Counts the points that have all of the flags `with` and none of `without`.
struct FlagNotice {
    unsigned with;
    unsigned without;
    std::string_view text;
};

constexpr std::array<FlagNotice, 7> flag_texts{{
    {bit(BadError), 0, "have a missing or negative error, taken as 0"},
    {bit(Masked), bit(Shadowed), "are masked, and fits leave them out"},
    {bit(Masked) | bit(Shadowed), 0, "lie in the beam stop's shadow, and are masked; --keep-shadowed keeps them"},
    {bit(Shadowed), bit(Masked), "lie in the beam stop's shadow, and are kept"},
    {bit(Mirrored), 0, "have a negative abscissa, whose magnitude is used"},
    {bit(BadWidth), 0, "have a missing or negative q width, taken as 0"},
    {bit(SlitAndPinhole), 0, "have both a slit and a pinhole width; the slit is used"},
}};

std::vector<std::string> flag_notices(const DataSet& set) {
    std::vector<std::string> notices;
    for (const FlagNotice& notice : flag_texts) {
        const auto count = std::ranges::count_if(
            set.flags, [&](unsigned flags) { return (flags & (notice.with | notice.without)) == notice.with; });
        if (count > 0) notices.push_back(fmt::format("{} of {} points {}", count, set.size(), notice.text));
    }
    return notices;
}

}  // namespace

void set_flag(DataSet& set, std::size_t point, PointFlag flag) {
    set.flags.resize(set.size());
    set.flags[point] |= static_cast<std::uint8_t>(flag);
}

void add_flag_notices(DataSet& set) {
    const std::vector<std::string> notices = flag_notices(set);
    if (notices.empty()) set.flags.clear();
    set.notices.insert(set.notices.end(), notices.begin(), notices.end());
}

void remove_flag_notices(DataSet& set) {
    for (const std::string& notice : flag_notices(set)) std::erase(set.notices, notice);
}

}  // namespace clprog::sas::data
