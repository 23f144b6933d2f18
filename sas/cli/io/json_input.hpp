// The JSON that `batch` and `bench` read.
#pragma once

#include <clprog/sas/parameters.hpp>
#include <clprog/sas/points.hpp>
#include <string>
#include <vector>

namespace clsas {

struct Case {
    std::string model{};
    clprog::sas::Parameters parameters{};
    clprog::sas::Points points{};
};

struct BatchLine {
    std::string id = "null";  ///< as JSON text; found even in most malformed lines
    Case evaluation{};
    std::string error{};  ///< if not empty, why the line is not a case
};

[[nodiscard]] BatchLine parse_batch_line(const std::string& line);

struct Workload {
    std::string id{};
    Case evaluation{};
    std::string vary{};    ///< the parameter that changes from call to call
    std::size_t sets = 1;  ///< parameter sets in each call
};

/// Throws if `text` is not a list of workloads.
[[nodiscard]] std::vector<Workload> parse_workloads(const std::string& text);

}  // namespace clsas
