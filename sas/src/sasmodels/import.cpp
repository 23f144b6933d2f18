#include "sasmodels/import.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <clprog/source.hpp>
#include <initializer_list>

#include "sasmodels/c_tokens.hpp"
#include "sasmodels/constant_memory.hpp"
#include "sasmodels/library.hpp"
#include "sasmodels/translator.hpp"

namespace clprog::sas::detail {
namespace {

using Words = std::vector<std::string>;

// The cost of one evaluation, in units of one sine. It only decides the size of a launch.
constexpr double plain_cost = 20;
constexpr double integral_cost = 2000;

struct Names {
    DefinedNames defined;
    NameSet wanted;  // used, but no function or variable of the model
};

Names names_in(const Definition& model) {
    Names names;
    for (const SourceFile& file : model.sources) {
        const std::vector<CToken> tokens = tokenize_c(file.text);
        names.defined.add(tokens);
        for (const CToken& token : tokens) {
            if (token.kind == CToken::Kind::Identifier) names.wanted.emplace(token.text);
        }
    }
    std::erase_if(names.wanted, [&](const std::string& name) { return names.defined.objects.contains(name); });
    return names;
}

// How the engine's functions hand parameters to the file's: in table order, with a copy of each vector.
struct Arguments {
    std::string copies;
    Words values;

    Arguments(const Definition& model, std::initializer_list<ParameterKind> kinds) {
        for (std::size_t spec = 0; spec < model.specs.size(); ++spec) {
            if (std::ranges::find(kinds, model.specs[spec].info.kind) == kinds.end()) continue;
            if (model.specs[spec].length == 1) {
                values.push_back("p->" + model.member_name(spec));
                continue;
            }
            values.push_back(fmt::format("vector{}", spec));
            copies += fmt::format("sasmodels_double {0}[{1}]; for (int k = 0; k < {1}; ++k) {0}[k] = p->{2}[k]; ",
                                  values.back(), model.specs[spec].length, model.member_name(spec));
        }
    }

    [[nodiscard]] std::string call(std::string_view function, Words first = {}, const Words& last = {}) const {
        first.insert(first.end(), values.begin(), values.end());
        first.insert(first.end(), last.begin(), last.end());
        return fmt::format("{}_({})", function, fmt::join(first, ", "));
    }
};

std::string size_functions(const Definition& model) {
    const Arguments sizes(model, {ParameterKind::Size});
    const auto function = [&](std::string_view name, std::string_view first, const std::string& result) {
        return fmt::format("scalar {}({}const Parameters* p) {{ {}return {}; }}\n", name, first, sizes.copies, result);
    };
    std::string text;
    if (model.has_volume()) text += function("form_volume", "", sizes.call("form_volume"));
    if (model.hollow) text += function("shell_volume", "", sizes.call("shell_volume"));
    if (!model.info.radius_effective_modes.empty()) {
        text += function("radius_effective", "int mode, ", sizes.call("radius_effective", {"mode"}));
    }
    return text;
}

// For a curve the engine passes q as qc, or as qx. For a pattern it does not need the mean amplitude.
std::string scattering_function(const Definition& model, bool pattern) {
    const Arguments all(model, {ParameterKind::Other, ParameterKind::Size, ParameterKind::Sld});
    const Factor& whole = model.factors.front();
    const bool is_detector = model.symmetry == Symmetry::Detector;
    const bool has_both = model.form == Form::Averages;
    const std::string& q = is_detector ? whole.components.front() : whole.components.back();
    std::string statement =
        has_both ? all.call("Fq", {q, "&mean", "&mean_square"}) : "mean_square = " + all.call("Iq", {q});
    if (pattern && is_detector) {
        statement =
            "mean_square = " + all.call("Iqxy", whole.components, Arguments(model, {ParameterKind::Angle}).values);
    } else if (pattern && model.is_anisotropic()) {
        statement = "mean_square = " + all.call(model.symmetry == Symmetry::Axial ? "Iqac" : "Iqabc", whole.components);
    }
    return fmt::format(
        "{} {}(real {}, const Parameters* p) {{ {}sasmodels_double mean = 0, mean_square = 0; {}; return {}; }}\n",
        has_both ? "Terms" : "real", whole.function, fmt::join(whole.components, ", real "), all.copies, statement,
        has_both ? "terms(mean, mean_square)" : "mean_square");
}

}  // namespace

void infer_from_sasmodels_source(Definition& model, const std::string& origin) {
    const Names names = names_in(model);
    const auto defines = [&](std::string_view name) { return names.defined.contains(name); };
    const auto require = [&](bool condition, std::string_view what) {
        if (!condition) throw ModelError(fmt::format("{}: {}", origin, what));
    };
    require(model.form != Form::Amplitude, R"(the form of a sasmodels model is "intensity" (Iq) or "averages" (Fq))");
    require(model.form != Form::Intensity || defines("Iq"),
            R"(the source defines no Iq; for Fq, set form = "averages")");
    require(model.form != Form::Averages || defines("Fq"), R"(form = "averages" needs the source to define Fq)");
    require(!model.has_volume() || defines("form_volume"), "a model with sizes needs the source to define form_volume");
    require(model.info.radius_effective_modes.empty() || defines("radius_effective"),
            "radius_effective_modes needs the source to define radius_effective");

    if (defines("Iqabc") || defines("Iqac")) {
        model.symmetry = defines("Iqabc") ? Symmetry::Triaxial : Symmetry::Axial;
        require(model.angles.size() == (defines("Iqabc") ? 3 : 2),
                "Iqac needs the angles theta and phi, and Iqabc psi too");
    } else if (defines("Iqxy")) {
        model.symmetry = Symmetry::Detector;
    } else {
        require(model.angles.empty(), "a model with angles needs the source to define Iqac, Iqabc or Iqxy");
    }
    model.hollow = model.has_volume() && defines("shell_volume");
    model.own_average = model.is_anisotropic();
    model.own_average_cost = names_quadrature(names.wanted) ? integral_cost : plain_cost;
    model.cost = model.own_average ? plain_cost : model.own_average_cost;
}

std::string sasmodels_source(const Definition& model, const SasmodelsTarget& target) {
    const Names names = names_in(model);
    std::string source = sasmodels_library(model, names.wanted, target);
    const Translator translate(source, names.defined, target.precision);
    source += translate.initial_macros();
    for (const SourceFile& file : place_in_constant_memory(model.sources)) {
        source += named_source(file.name, translate(file.text) + "\n");
    }
    return source + named_source("the calls that the table of " + model.info.name + " implies",
                                 size_functions(model) + scattering_function(model, target.pattern));
}

}  // namespace clprog::sas::detail
