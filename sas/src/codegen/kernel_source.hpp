#pragma once

#include <clprog/precision.hpp>
#include <cstddef>
#include <string>

#include "model/definition.hpp"

namespace clprog::sas::detail {

/// What a program is compiled for. Nothing that varies between evaluations belongs here.
struct KernelConfig {
    Precision precision = Precision::Double;  // of the arithmetic
    bool double_storage = true;               // of the arrays
    std::size_t lanes = 1;
    std::size_t group_size = 1;
    std::size_t constant_memory = 0;  // of the device, in bytes
    bool pattern = false;
};

/// Whether the model's 2D pattern is more than its curve at |q|.
[[nodiscard]] bool sees_direction(const Definition& model);

/// Whether the engine averages the model over orientations.
[[nodiscard]] bool is_averaged(const Definition& model, bool pattern);

/// Whether the engine turns q into the frame of a viewed particle.
[[nodiscard]] bool is_jittered(const Definition& model, bool pattern);

/// The program that holds the kernel `sas_model` for one model.
[[nodiscard]] std::string model_source(const Definition& model, const KernelConfig& config);

/// The program that holds `sas_combine` and `sas_smear`.
[[nodiscard]] std::string finishing_source(const KernelConfig& config);

[[nodiscard]] std::string build_options(const KernelConfig& config);

}  // namespace clprog::sas::detail
