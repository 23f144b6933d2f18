#pragma once

#include <clprog/kernel.hpp>
#include <clprog/program.hpp>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "core/cached_program.hpp"
#include "core/context_state.hpp"
#include "launch/reporter.hpp"

namespace clprog::detail {

struct ProgramState {
    std::shared_ptr<ContextState> context;
    std::shared_ptr<CachedProgram> compiled;
    Reporter reporter;
    bool is_checked = false;
    std::mutex mutex;
    std::map<std::string, std::shared_ptr<KernelState>, std::less<>> declared;  ///< the latest of each name
};

/// Where a program with these options runs.
[[nodiscard]] Context context_for(const ProgramOptions& options);

}  // namespace clprog::detail
