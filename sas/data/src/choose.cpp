#include <clprog/sas/data.hpp>

#include "measurement/merged_curve.hpp"
#include "text/text.hpp"

namespace clprog::sas {
namespace {

std::string listing(const std::vector<DataSet>& sets) {
    constexpr std::size_t most_listed = 10;
    std::string text;
    for (std::size_t index = 0; index < std::min(sets.size(), most_listed); ++index) {
        const DataSet& set = sets[index];
        text += fmt::format("\n  {}: {} {}", index, set.size(), set.size() == 1 ? "point" : "points");
        if (set.resolution() != ResolutionKind::None) {
            text += set.resolution() == ResolutionKind::Slit ? ", slit" : ", pinhole";
        }
        if (!set.title.empty()) text += ", " + data::quote(set.title);
    }
    return sets.size() > most_listed ? text + fmt::format("\n  and {} more", sets.size() - most_listed) : text;
}

}  // namespace

DataSet choose_data_set(const std::vector<DataSet>& sets, std::optional<std::size_t> index, std::string_view option) {
    if (index && *index >= sets.size()) {
        data::fail("there is no data set {}; the file has {}, counted from 0", *index, sets.size());
    }
    if (index || sets.size() == 1) return sets[index.value_or(0)];
    if (sets.size() == 2 && sets[0].is_half_of_merged_curve && sets[1].is_half_of_merged_curve) {
        return data::join_halves(sets[0], sets[1]);
    }
    data::fail("the file has {} data sets; choose one with {}{}", sets.size(), option, listing(sets));
}

}  // namespace clprog::sas
