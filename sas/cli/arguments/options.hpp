// The kinds of option, and the groups of options that several commands share.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "commands/commands.hpp"
#include "io/values.hpp"

namespace clsas {

constexpr std::size_t max_count = 100'000;

// Stricter than CLI11's own conversions, which let NaN through and read 010 as octal.
template <class Target>
CLI::Option* add_number(CLI::App& app, const std::string& name, Target& target, double least, double most,
                        const std::string& help) {
    const auto store = [=, &target](const std::string& text) {
        const double value = parse_number(text, name);
        if (value < least) throw UsageError(fmt::format("{} must be at least {}, not {}", name, least, text));
        if (value > most) throw UsageError(fmt::format("{} must be at most {}, not {}", name, most, text));
        target = value;
    };
    return app.add_option_function<std::string>(name, store, help)->type_name("NUMBER");
}

template <class Target>
void add_count(CLI::App& app, const std::string& name, Target& target, std::size_t least, const std::string& help) {
    const auto store = [=, &target](const std::string& text) { target = parse_count(text, least, max_count, name); };
    app.add_option_function<std::string>(name, store, help)->type_name("N");
}

template <class Target, class Value>
void add_choice(CLI::App& app, const std::string& name, Target& target,
                const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
    std::string words;
    for (const auto& choice : choices) words += (words.empty() ? "" : "|") + choice.first;
    const auto store = [=, &target](const std::string& text) {
        const auto chosen = std::ranges::find(choices, text, &std::pair<std::string, Value>::first);
        if (chosen == choices.end()) throw UsageError(fmt::format("{} must be {}, not '{}'", name, words, text));
        target = chosen->second;
    };
    app.add_option_function<std::string>(name, store, help)->type_name(words);
}

inline CLI::Option* add_text(CLI::App& app, const std::string& name, std::string& target, const std::string& form,
                             const std::string& help) {
    return app.add_option(name, target, help)->type_name(form);
}

inline CLI::Option* add_list(CLI::App& app, const std::string& name, std::vector<std::string>& target,
                             const std::string& form, const std::string& help) {
    return app.add_option(name, target, help)->type_name(form);
}

void add_compute(CLI::App& app, sas::EvaluatorOptions& options);
void add_reading(CLI::App& app, std::string& unit, std::string& columns);
void add_data(CLI::App& app, DataOptions& options);
void add_resolution(CLI::App& app, sas::ResolutionOverride& options);
void add_axes(CLI::App& app, Axes& axes);

// Of the commands that take data and a problem.
void describe(CLI::App& app, FitCommand& command);
void describe(CLI::App& app, SampleCommand& command);
void describe(CLI::App& app, RankCommand& command);
void describe(CLI::App& app, PlotCommand& command);

}  // namespace clsas
