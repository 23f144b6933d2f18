#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "layout.hpp"
#include "plan/component_plan.hpp"
#include "plan/view.hpp"

// Writes decisions down as kernels/engine/layout.h describes. The kernels are compiled with these same offsets.
namespace clprog::sas::detail {

/// Where the SasSizes and the SasView lie in a model's record.
[[nodiscard]] std::size_t sizes_start(const Definition& model);
[[nodiscard]] std::size_t view_start(const Definition& model);

/// Where a component's record and settings lie among those of a set.
struct ComponentPlace {
    std::size_t record = 0;
    std::size_t settings = 0;
};

/// The place of each component, and then where the next would be.
[[nodiscard]] std::vector<ComponentPlace> component_places(const Expression& expression, bool pattern);

/// The two arrays of a plan, or of a part of one.
class Records {
public:
    /// Leaves only the two rule families with which every plan begins.
    void clear();

    /// Makes room for a set's records and settings, and returns where they start.
    ComponentPlace add_set(ComponentPlace length, double background);

    void write_component(const Subject& subject, const ComponentPlan& plan, ComponentPlace place);

    /// The sets of a batch mostly have the same settings. If the last ones, at `start`, repeat those at `before`, this
    /// drops them. Returns where they now are.
    [[nodiscard]] std::size_t share_settings(std::size_t before, std::size_t start, std::size_t length);

    [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }
    [[nodiscard]] const std::vector<uint>& indices() const { return indices_; }

private:
    template <class TripleOf>
    uint add_family(const RuleFamily& family, TripleOf triple_of);
    uint add_size_family(const std::shared_ptr<const RuleFamily>& family);
    uint add_angle_family(const RuleFamily& family, double radians);
    uint add_table(const Subject& subject, const ComponentPlan& plan);
    void add_series(const std::array<Vector3, 3>& axes, const TablePlan& plan, SasTable& table);
    void write_sizes(const Subject& subject, const ComponentPlan& plan, ComponentPlace place);
    void write_view(const Subject& subject, const ComponentPlan& plan, std::size_t start, SasSettings& settings);

    std::vector<double> numbers_;
    std::vector<uint> indices_;
    std::unordered_map<std::shared_ptr<const RuleFamily>, uint> families_;  // where each is in the indices
};

}  // namespace clprog::sas::detail
