#pragma once

#include <clprog/precision.hpp>
#include <string>

namespace clprog::detail {

/// The line by which `clbase` tells a Program what the device must support.
inline std::string precision_mark(Precision precision) {
    return "// clprog precision: " + std::string(to_string(precision)) + '\n';
}

}  // namespace clprog::detail
