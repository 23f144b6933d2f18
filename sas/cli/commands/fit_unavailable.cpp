#include "commands/commands.hpp"

namespace clsas {

ExitStatus run(const FitCommand& /*command*/) {
    throw std::runtime_error(
        "this clsas was built without Ceres, which fitting needs; install libceres-dev and rebuild");
}

}  // namespace clsas
