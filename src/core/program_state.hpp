#pragma once

#include <clprog/kernel.hpp>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "core/compiled_program.hpp"
#include "core/context_state.hpp"
#include "core/reporter.hpp"

namespace clprog::detail {

struct ProgramState {
    std::shared_ptr<ContextState> context;
    std::shared_ptr<CompiledProgram> compiled;
    Reporter reporter;
    std::mutex mutex;
    std::map<std::string, Kernel, std::less<>> declared;
};

}  // namespace clprog::detail
