#pragma once

#include <clprog/grid.hpp>
#include <clprog/kernel.hpp>

#include "core/cached_program.hpp"

namespace clprog::detail {

/// What a program measures, and what it logs on std::clog.
struct Reporter {
    bool timed = false;
    bool verbose = false;

    void built(const CachedProgram& program, const Device& device, bool from_cache) const;
    void called(const KernelInfo& kernel, const Grid& grid, const CallReport& report) const;
};

}  // namespace clprog::detail
