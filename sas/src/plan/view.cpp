#include "plan/view.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "plan/layout.hpp"

namespace clprog::sas::detail {
namespace {

using Vector3 = std::array<double, 3>;

constexpr double radian = std::numbers::pi / 180;

Vector3 direction(double theta, double phi, double length = 1) {
    const double across = length * std::sin(theta * radian);
    return {across * std::cos(phi * radian), across * std::sin(phi * radian), length * std::cos(theta * radian)};
}

struct Channel {
    double weight = 1;
    double nuclear = 1;
    Vector3 axis{};
};

std::vector<Channel> channels_of(const Expression& expression, const ParameterSet& settings) {
    if (!is_magnetised(expression, settings)) return {Channel{}};
    const std::size_t first = *expression.polarisation();
    const double in = settings[first];
    const double out = settings[first + 1];
    const double theta = settings[first + 2];
    const double phi = settings[first + 3];
    const double norm = std::max(out, 1 - out);
    const double flipped = (in * (1 - out) + (1 - in) * out) / norm;
    std::vector<Channel> channels{{(1 - in) * (1 - out) / norm, 1, direction(theta, phi, -1)},
                                  {in * out / norm, 1, direction(theta, phi)},
                                  {flipped, 0, direction(90, phi + 90)},
                                  {flipped, 0, direction(theta - 90, phi)}};
    std::erase_if(channels, [](const Channel& channel) { return channel.weight == 0; });
    return channels;
}

}  // namespace

bool is_magnetised(const Expression& expression, const ParameterSet& settings) {
    return std::ranges::any_of(expression.components(), [&](const Component& component) {
        return std::ranges::any_of(component.moments, [&](std::size_t moment) { return settings[moment] != 0; });
    });
}

void write_spins(const Expression& expression, const Component& component, const ParameterSet& settings,
                 std::span<double> view) {
    const std::vector<Channel> channels = channels_of(expression, settings);
    view[SAS_VIEW_CHANNEL_COUNT] = static_cast<double>(channels.size());
    double total = 0;
    for (const Channel& channel : channels) total += channel.weight;
    view[SAS_VIEW_TRANSMISSION] = total;
    double so_far = 0;
    auto out = view.begin() + SAS_VIEW_CHANNELS;
    for (const auto& [weight, nuclear, axis] : channels) {
        so_far += weight;
        out =
            std::ranges::copy(std::array{weight / total, weight / so_far, nuclear, axis[0], axis[1], axis[2]}, out).out;
    }
    out = view.begin() + SAS_VIEW_LENGTH;
    for (const std::size_t moment : component.moments) {
        out = std::ranges::copy(direction(settings[moment + 1], settings[moment + 2], settings[moment]), out).out;
    }
}

void write_axes(const Component& component, const ParameterSet& settings, std::span<double> view) {
    const std::vector<std::size_t>& angles = component.model->angles;
    const double theta = settings[component.entries[angles[0]]];
    const double phi = settings[component.entries[angles[1]]];
    const double psi = angles.size() > 2 ? settings[component.entries[angles[2]]] * radian : 0;
    const Vector3 a = direction(theta + 90, phi);
    const Vector3 b = direction(90, phi + 90);
    const Vector3 c = direction(theta, phi);
    for (std::size_t i = 0; i < 2; ++i) {
        view[SAS_VIEW_AXES + i] = std::cos(psi) * a[i] + std::sin(psi) * b[i];
        view[SAS_VIEW_AXES + 2 + i] = std::cos(psi) * b[i] - std::sin(psi) * a[i];
        view[SAS_VIEW_AXES + 4 + i] = c[i];
    }
}

void write_jitter(const Expression& expression, const Component& component, const ParameterSet& settings,
                  Distributions& distributions, double degree, std::span<double> view, std::vector<double>& tables) {
    const std::vector<std::size_t>& angles = component.model->angles;
    for (std::size_t angle = 0; angle < 3; ++angle) {
        const std::size_t start = tables.size();
        const Spread* spread = angle < angles.size() ? settings.spread(component.entries[angles[angle]]) : nullptr;
        if (spread == nullptr) {
            tables.insert(tables.end(), {1, 0, 1});
        } else {
            const ParameterInfo& info = expression.parameters()[spread->parameter];
            const Distribution jitter = distributions.get(*spread, info, 0, degree * radian, angle == 0);
            const Ladder& ladder = *jitter.ladder;
            const Rule& rule =
                component.model->bounded ? ladder.rule_for(degree * radian * jitter.width, 0) : ladder.whole();
            for (const auto& [x, weight] : rule) {
                const double offset = x * jitter.width * radian;
                tables.insert(tables.end(), {std::cos(offset), std::sin(offset), weight});
            }
        }
        const std::size_t count = (tables.size() - start) / 3;
        view[SAS_VIEW_JITTER + 2 * angle] = static_cast<double>(start);
        view[SAS_VIEW_JITTER + 2 * angle + 1] = static_cast<double>(count);
    }
}

}  // namespace clprog::sas::detail
