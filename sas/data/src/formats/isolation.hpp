#pragma once

#include "measurement.hpp"

#include <cstddef>
#include <functional>

namespace clprog::sas::data {

/// Runs a reader in a forked process with this much processor time. The HDF5 library can crash or loop on a damaged
/// file, which thus becomes a DataError; its global state also stays apart from the caller's.
std::vector<Measurement> read_in_child_process(const std::function<std::vector<Measurement>()>& read,
                                               std::size_t seconds);

}  // namespace clprog::sas::data
