#include "quadrature/polar_rules.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <numbers>

#include "common/interval.hpp"
#include "layout.hpp"

namespace clprog::sas::detail {

using common::Interval;

namespace {

using std::numbers::pi;

struct Arc {
    Interval angles;  // from the pole, or from the equator
    bool from_pole;
    double pairs;  // of nodes
};

std::vector<Arc> graded_segments(const SmoothedParticle& particle, double q, double tolerance) {
    const double margin = harmonic_margin(tolerance);
    // A power law across one segment needs these.
    const double fewest_pairs = 1 - std::log(tolerance) / 4;
    std::vector<Arc> segments;
    for (const bool from_pole : {true, false}) {
        const Smoothed& near = from_pole ? particle.across : particle.along;
        const Smoothed& far = from_pole ? particle.along : particle.across;
        for (double high = pi / 4; high > 0;) {
            const double low = q * near.extent * high > 2 * near.bandwidth ? high / 4 : 0;
            const double near_rate =
                low > 0 ? std::min(q * near.extent, near.bandwidth / std::sqrt(low * high)) : q * near.extent;
            const double far_rate = std::min(q * far.extent * std::sin(high), far.bandwidth * std::tan(high));
            const double phase = (q * particle.other_extent + near_rate + far_rate + 1) * (high - low);
            const double pairs = sas_rings_for(sas_wave_degree(phase / 2, margin));
            segments.push_back({{low, high}, from_pole, std::ceil(std::max(pairs, fewest_pairs))});
            high = low;
        }
    }
    return segments;
}

}  // namespace

// The excess bandwidth formula for a plane wave's multipole expansion: Song and Chew, IEEE Microw. Wirel. Compon. Lett.
// 11 (2001) 311. It is asymptotic in the phase, so sas_wave_degree adds 3 for small ones.
double harmonic_margin(double tolerance) { return 1.8 * std::pow(-std::log10(tolerance), 2.0 / 3); }

const Rule& standard_polar_rule(std::size_t count) {
    static std::mutex mutex;
    static std::map<uint, Rule> rules;
    const uint length = sas_polar_rule(word(count)).count;
    const std::lock_guard lock(mutex);
    Rule& rule = rules[length];
    if (rule.empty()) rule = polar_rule(length);
    return rule;
}

std::vector<double> standard_polar_table(std::size_t count) {
    std::vector<double> table;
    for (std::size_t longest = 0; longest < count;) {
        const Rule& rule = standard_polar_rule(longest + 1);
        table.resize(std::size_t{SAS_NODE_LENGTH} * sas_polar_rule(word(longest + 1)).start);
        for (const auto& [angle, weight] : rule) table.insert(table.end(), {std::cos(angle), std::sin(angle), weight});
        longest = rule.size();
    }
    return table;
}

Rule graded_polar_rule(const SmoothedParticle& particle, double q, double tolerance) {
    Rule rule;
    for (const auto& [angles, from_pole, pairs] : graded_segments(particle, q, tolerance)) {
        const double half = angles.length() / 2;
        for (const QuadratureNode& node : standard_polar_rule(static_cast<std::size_t>(pairs))) {
            const double offset = half * std::cos(node.x);
            for (const double angle : {angles.low + half - offset, angles.low + half + offset}) {
                const double polar = from_pole ? angle : pi / 2 - angle;
                rule.push_back({polar, half * node.weight * std::sin(polar)});
            }
        }
    }
    return rule;
}

double graded_polar_count(const SmoothedParticle& particle, double q, double tolerance) {
    double count = 0;
    for (const Arc& segment : graded_segments(particle, q, tolerance)) count += 2 * segment.pairs;
    return count;
}

}  // namespace clprog::sas::detail
