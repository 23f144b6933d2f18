#include "sasmodels/library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <clprog/source.hpp>
#include <initializer_list>
#include <set>

#include "model/catalog.hpp"
#include "quadrature/gauss.hpp"

namespace clprog::sas::detail {
namespace {

constexpr std::array<std::size_t, 5> table_orders{20, 76, 150, 500, 5000};

// NVIDIA's 64 KB of constant memory cannot hold the largest rule in double precision.
constexpr std::size_t small_top_order = 3000;
constexpr std::size_t room_for_top_order = std::size_t{128} << 10;

std::string rule_file(std::size_t order) { return fmt::format("lib/gauss{}.c", order); }

bool names_table(const NameSet& names, std::size_t order) {
    return names.contains(fmt::format("Gauss{}Z", order)) || names.contains(fmt::format("Gauss{}Wt", order));
}

std::string files(std::initializer_list<SourceFile> list) {
    std::string text;
    for (const SourceFile& file : list) text += named_source(file.name, file.text);
    return text;
}

// Two zeros follow each table, since sasmodels pads one of its own so.
std::string gauss_table(std::size_t order, Precision precision) {
    const int digits = precision == Precision::Double ? 17 : 9;
    std::string nodes;
    std::string weights;
    for (const auto& [x, weight] : legendre_rule(order)) {
        nodes += fmt::format("{:.{}g},\n", x, digits);
        weights += fmt::format("{:.{}g},\n", 2 * weight, digits);
    }
    return fmt::format(
        "__constant sasmodels_double sasmodels_Gauss{0}Z[{0} + 2] = {{{1}}};\n"
        "__constant sasmodels_double sasmodels_Gauss{0}Wt[{0} + 2] = {{{2}}};\n",
        order, nodes, weights);
}

std::string name_rule(std::string_view order_name, std::string_view nodes, std::string_view weights,
                      std::size_t order) {
    return fmt::format("#define {1} {0}\n#define {2} sasmodels_Gauss{0}Z\n#define {3} sasmodels_Gauss{0}Wt\n", order,
                       order_name, nodes, weights);
}

// GAUSS_N is the order of the last rule that the table lists.
std::string quadrature(const Definition& model, const NameSet& wanted, const SasmodelsTarget& target) {
    std::set<std::size_t> orders;
    std::size_t listed = 0;
    bool fixed = false;
    for (const SourceFile& file : model.sources) {
        for (const std::size_t order : table_orders) listed = file.name == rule_file(order) ? order : listed;
        fixed = fixed || file.name == "lib/nonadaptive.c";
    }
    for (const std::size_t order : table_orders) {
        if (order == listed || names_table(wanted, order)) orders.insert(order);
    }
    std::string text =
        listed == 0 ? "" : name_rule("sasmodels_GAUSS_N", "sasmodels_GAUSS_Z", "sasmodels_GAUSS_W", listed);
    const bool chooses = wanted.contains("gauss_weights");
    if (chooses && !fixed) {
        const bool fits = target.precision != Precision::Double || target.constant_memory >= room_for_top_order;
        const std::size_t top = fits ? table_orders.back() : small_top_order;
        orders.insert({20, 76, 500, top});
        text += name_rule("SAS_TOP_ORDER", "SAS_TOP_NODES", "SAS_TOP_WEIGHTS", top);
    }
    for (const std::size_t order : orders) text += gauss_table(order, target.precision);
    return text + (chooses ? files({kernel_file("sasmodels/adaptive.h")}) : "");
}

}  // namespace

bool is_sasmodels_library(std::string_view name) {
    constexpr std::array stems{"adaptive",    "nonadaptive", "core_shell", "fractal_sq", "polevl",
                               "sphere_form", "wrc_cyl",     "sas_3j1x_x", "sas_J0",     "sas_J1",
                               "sas_JN",      "sas_Si",      "sas_erf",    "sas_gamma",  "sas_gammainc"};
    return std::ranges::any_of(stems, [&](const char* stem) { return name == fmt::format("lib/{}.c", stem); }) ||
           std::ranges::any_of(table_orders, [&](std::size_t order) { return name == rule_file(order); });
}

bool names_quadrature(const NameSet& names) {
    return names.contains("gauss_weights") || names.contains("GAUSS_Z") ||
           std::ranges::any_of(table_orders, [&](std::size_t order) { return names_table(names, order); });
}

std::string sasmodels_library(const Definition& model, const NameSet& wanted, const SasmodelsTarget& target) {
    std::string text =
        fmt::format("#define SAS_HALF {:d}\n", target.precision == Precision::Half) +
        files({shared_file("basics.h"), kernel_file("sasmodels/c99.h"), kernel_file("sasmodels/helpers.h")});
    if (wanted.contains("Sk_WR")) text += files({shared_file("polymers.h"), shared_file("worms.h")});
    return text + quadrature(model, wanted, target);
}

}  // namespace clprog::sas::detail
