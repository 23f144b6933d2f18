#include "io/problem_notation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <set>

#include "common/text.hpp"
#include "io/console.hpp"
#include "io/values.hpp"

namespace clsas {
namespace {

using clprog::common::split;

constexpr std::size_t max_dataset = 100'000;

std::pair<std::string, std::string> name_and_text(const std::string& text, std::string_view option,
                                                  std::string_view form) {
    const auto equals = text.find('=');
    if (equals == 0 || equals == std::string::npos) {
        throw UsageError(fmt::format("{}: expected NAME={}, not '{}'", option, form, text));
    }
    return {text.substr(0, equals), text.substr(equals + 1)};
}

sas::Prior parse_prior(const std::string& text) {
    if (text == "uniform") return {};
    if (text == "log") return {sas::PriorKind::Log};
    const auto fields = split(text, ':');
    if (fields.size() != 3 || fields[0] != "normal") {
        throw UsageError(fmt::format("--prior: expected uniform, log or normal:MEAN:SD, not '{}'", text));
    }
    return {sas::PriorKind::Normal, parse_number(fields[1], "--prior"), parse_number(fields[2], "--prior")};
}

sas::Box parse_box(std::string_view text, std::string_view option) {
    const auto sides = split(text, ',');
    if (sides.size() != 2) throw UsageError(fmt::format("{}: expected LOW:HIGH,LOW:HIGH, not '{}'", option, text));
    return {parse_range(sides[0], option), parse_range(sides[1], option)};
}

sas::Sector parse_sector(std::string_view text) {
    const auto fields = split(text, ':');
    if (fields.size() != 2) throw UsageError(fmt::format("--sector: expected ANGLE:HALF_WIDTH, not '{}'", text));
    return {parse_number(fields[0], "--sector"), parse_number(fields[1], "--sector")};
}

bool takes_words(const sas::Model& model, const std::string& name) {
    const auto has_choices = [&](const sas::ParameterInfo& info) { return info.name == name && !info.choices.empty(); };
    return name.ends_with("_pd_type") || std::ranges::any_of(model.parameters(), has_choices);
}

}  // namespace

std::vector<sas::Setting> parse_settings(const sas::Model& model, const ProblemOptions& options) {
    sas::Parameters values = parse_assignments(options.assignments);
    std::vector<sas::Setting> settings;
    for (const std::string& text : options.free) {
        const auto [name, range] =
            name_and_text(text.find('=') == std::string::npos ? text + "=:" : text, "--free", "LOW:HIGH");
        sas::Free free{.range = parse_range(range, "--free " + name)};
        if (const auto given = values.extract(name)) {
            const auto* start = std::get_if<double>(&given.mapped());
            if (start == nullptr) throw sas::InputError(fmt::format("{} is free, so its value must be a number", name));
            free.start = *start;
        }
        settings.push_back({name, free});
    }
    std::set<std::string> with_prior;
    for (const std::string& text : options.priors) {
        const auto [name, prior] = name_and_text(text, "--prior", "PRIOR");
        const auto setting = std::ranges::find(settings, name, &sas::Setting::name);
        if (setting == settings.end()) throw UsageError(fmt::format("--prior: {} is not named by --free", name));
        if (!with_prior.insert(name).second) throw UsageError(fmt::format("--prior: {} is given twice", name));
        std::get<sas::Free>(setting->value).prior = parse_prior(prior);
    }
    for (const auto& [name, value] : values) {
        const auto* word = std::get_if<std::string>(&value);
        if (word != nullptr && !takes_words(model, name)) {
            settings.push_back({name, sas::Tie{*word}});
        } else {
            settings.push_back({name, value});
        }
    }
    return settings;
}

std::vector<sas::Derived> parse_derived(const std::vector<std::string>& texts) {
    std::vector<sas::Derived> derived;
    for (const std::string& text : texts) {
        auto [name, formula] = name_and_text(text, "--derived", "FORMULA");
        derived.push_back({std::move(name), std::move(formula)});
    }
    return derived;
}

sas::Selection parse_selection(const DataOptions& options) {
    sas::Selection selection;
    if (!options.q_range.empty()) selection.q_range = parse_range(options.q_range, "--q-range");
    for (const auto& text : options.exclude) selection.exclude.push_back(parse_range(text, "--exclude"));
    for (const auto& text : options.sectors) selection.sectors.push_back(parse_sector(text));
    for (const auto& text : options.boxes) selection.boxes.push_back(parse_box(text, "--box"));
    for (const auto& text : options.exclude_boxes) selection.exclude_boxes.push_back(parse_box(text, "--exclude-box"));
    return selection;
}

std::vector<std::size_t> parse_datasets(std::string_view text) {
    std::vector<std::size_t> indices;
    for (const std::string_view item : split(text, ',')) {
        const std::size_t dash = item.find('-', 1);
        const std::size_t first = parse_count(item.substr(0, dash), 0, max_dataset, "--dataset");
        const std::size_t last =
            dash == std::string_view::npos ? first : parse_count(item.substr(dash + 1), 0, max_dataset, "--dataset");
        // A falling run, such as 9-0, lets a chain go backwards.
        for (std::size_t k = first; k != last; k = first < last ? k + 1 : k - 1) indices.push_back(k);
        indices.push_back(last);
        if (indices.size() > max_dataset) throw UsageError(fmt::format("--dataset may list {} at most", max_dataset));
    }
    return indices;
}

}  // namespace clsas
