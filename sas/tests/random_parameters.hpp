#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "model/definition.hpp"
#include "support.hpp"

namespace sas_test {

/// Draws parameters around a model's defaults. The draws depend only on the model's name and the seed.
class RandomParameters {
public:
    RandomParameters(const detail::Definition& model, unsigned seed) : model_(model) {
        std::vector<unsigned> words(model.info.name.begin(), model.info.name.end());
        words.push_back(seed);
        std::seed_seq sequence(words.begin(), words.end());
        engine_.seed(sequence);
    }

    /// Unlike the standard distributions, this gives the same numbers with every library.
    double uniform(double low, double high) { return low + (high - low) * static_cast<double>(engine_()) * 0x1p-32; }

    /// A set that the model accepts. Only its `valid` rule and the failures that it lists are grounds to draw again.
    Parameters valid_for(Evaluator& evaluate) {
        for (int attempt = 0; attempt < 100; ++attempt) {
            Parameters parameters = draw();
            try {
                static_cast<void>(evaluate(parameters));
                return parameters;
            } catch (const InputError& error) {
                if (!is_declared_refusal(error.what())) FAIL(error.what() << " with " << describe(parameters));
            }
        }
        FAIL("the model refused 100 random sets");
        return {};
    }

    [[nodiscard]] bool is_declared_refusal(const std::string& message) const {
        const auto quoted = [&](const std::string& text) { return message.find(text) != std::string::npos; };
        return (model_.valid && quoted(model_.valid->text())) ||
               (model_.failures && std::ranges::any_of(*model_.failures, quoted));
    }

    /// The dispersible sizes that these parameters put to use, in random order.
    std::vector<std::string> sizes_in_use(const Parameters& parameters) {
        std::vector<std::string> names;
        for (const std::size_t index : model_.sizes) {
            const detail::ParameterEntry& slot = model_.entries[index];
            const auto control = model_.specs[slot.spec].length_control;
            const auto entry = static_cast<double>(slot.place);
            if (control && entry >= std::get<double>(parameters.at(model_.specs[*control].info.name))) continue;
            const double place = uniform(0, static_cast<double>(names.size() + 1));
            names.insert(names.begin() + static_cast<std::ptrdiff_t>(place), slot.info.name);
        }
        return names;
    }

    /// In the form that `clsas eval` takes.
    static std::string describe(const Parameters& parameters) {
        std::string text;
        for (const auto& [name, value] : parameters) {
            if (const auto* number = std::get_if<double>(&value)) text += name + "=" + std::to_string(*number) + " ";
            if (const auto* word = std::get_if<std::string>(&value)) text += name + "=" + *word + " ";
        }
        return text;
    }

private:
    Parameters draw() {
        Parameters parameters{{"background", 0.0}};
        for (const detail::ParameterEntry& slot : model_.entries) {
            parameters[slot.info.name] = std::clamp(draw(slot), slot.info.low, slot.info.high);
        }
        return parameters;
    }

    double draw(const detail::ParameterEntry& slot) {
        const ParameterInfo& info = slot.info;
        const auto counts_it = [&](const detail::ParameterSpec& row) { return row.length_control == slot.spec; };
        if (std::ranges::any_of(model_.specs, counts_it)) return std::floor(uniform(1, 4));
        if (!info.choices.empty()) return std::floor(uniform(0, static_cast<double>(info.choices.size())));
        if (info.kind == ParameterKind::Sld) return uniform(-1, 7);
        if (info.kind == ParameterKind::Angle) return uniform(-180, 180);
        const double spread = info.kind == ParameterKind::Size ? 0.9 : 0.2;
        return info.default_value * std::exp(uniform(-spread, spread));
    }

    const detail::Definition& model_;
    std::mt19937 engine_;
};

}  // namespace sas_test
