// What must hold of parse_data for any bytes at all, shared by the fuzzer and the tests.
#pragma once

#include <clprog/sas/data.hpp>

#include <algorithm>
#include <cmath>

/// Empty if the bytes are refused with a DataError, or give data sets that an evaluator can take.
inline std::string contract_violation(std::string_view bytes, const clprog::sas::ReadOptions& options = {}) {
    using namespace clprog::sas;
    std::vector<DataSet> sets;
    try {
        sets = parse_data(bytes, options);
    } catch (const DataError& error) {
        return *error.what() == '\0' ? "an empty message" : "";
    }
    for (const DataSet& set : sets) {
        const auto all_at_least = [&](const std::vector<double>& values, double low) {
            const auto is_valid = [&](double value) { return std::isfinite(value) && value >= low; };
            return values.size() == set.size() && std::all_of(values.begin(), values.end(), is_valid);
        };
        const auto is_deviation = [&](const std::vector<double>& list) {
            return list.empty() || all_at_least(list, 0);
        };
        const double tiniest = std::nextafter(0.0, 1.0);
        if (set.size() == 0 || !all_at_least(set.intensity, -HUGE_VAL)) return "intensity";
        if (!all_at_least(set.abscissa(), tiniest)) return "abscissa";
        if (!is_deviation(set.error)) return "error";
        if (!set.flags.empty() && set.flags.size() != set.size()) return "flags";
        if (const auto* curve = std::get_if<Curve>(&set.points)) {
            if (!is_deviation(curve->dq) || !is_deviation(curve->slit_length) || !is_deviation(curve->slit_width))
                return "width";
            if (!curve->dq.empty() && set.resolution() == ResolutionKind::Slit) return "both a pinhole and a slit";
        } else if (const auto* pattern = std::get_if<Pattern>(&set.points)) {
            if (!is_deviation(pattern->dq_parallel) || !is_deviation(pattern->dq_perpendicular)) return "width";
        } else if (!all_at_least(std::get<SpinEcho>(set.points).wavelength, tiniest)) {
            return "wavelength";
        }
    }
    return sets.empty() ? "no data set" : "";
}
